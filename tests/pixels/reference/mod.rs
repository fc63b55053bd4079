//! A slow, plain renderer to compare with: one ray for each sample, in 64-bit floats.
//!
//! It follows the documented formulas and shares no arithmetic with the library. It has no mip
//! levels, alpha-to-coverage, dither, glass, anisotropy, occlusion or `ambient` light on pbr, and draws
//! `weighted` as `exact`.

mod air;
mod blend;
mod bodies;
mod environment;
mod light;
mod microfacets;
mod output;
mod pbr;
mod rays;
mod shapes;
mod sheen;
mod splats;
mod surface;
mod texture;
mod thin_film;
mod view;

use std::rc::Rc;

use fogbank::{Blend, Color, ColorSpace, Cull, FogStage, Scene, Shading, Transparency};
use glam::{DMat3, DVec2, DVec3, DVec4, Vec3, Vec4, dvec2};

use ShadedAt::*;
use air::{Air, Haze};
use environment::EnvironmentLight;
use light::Lamp;
use rays::{Hit, Ray, Tree, Triangle};
use shapes::Vertex;
use surface::{Spot, Surface};
use texture::{Playhead, Texels};
use view::View;

pub use environment::{environment, painted_environment};
pub use output::{decode, encode};
pub use shapes::{ball, mesh, sheet};
pub use splats::capture;
pub use texture::{Reading, texture};

const CENTRE: [f64; 2] = [0.5; 2];

#[derive(Clone)]
pub struct Reference {
    scene: Scene,
    size: [u32; 2],
    view: Rc<View>,
    air: Rc<Air>,
    lamps: Rc<[Lamp]>,
    environment: Option<EnvironmentLight>,
    bodies: Rc<[Body]>,
    tree: Rc<Tree>,
    /// From far to near, with their fog.
    splats: Rc<[splats::Ellipse]>,
    /// SwiftShader's depth test takes a sample's depth at its mirror image across the pixel's middle.
    pub mirrors_depth: bool,
    /// A blended surface within so many pixels of another counts as lying in its plane.
    pub tie_pixels: f64,
    /// Textures are averaged along a pixel's longer side in them, and not read at one point.
    pub is_anisotropic: bool,
    /// Its samples are light for a texture, and not yet what a screen can show.
    is_target: bool,
}

/// One copy of an object, or one sprite.
struct Body {
    surface: Rc<Surface>,
    centre: DVec3,
    playhead: Playhead,
}

/// Where in a pixel a device shades a triangle that covers some of its samples.
#[derive(Clone, Copy)]
enum ShadedAt {
    EachSample,
    Centroid,
    /// Vulkan lets the centroid be any covered place. This is lavapipe's.
    FirstCovered,
}

/// Gives each texel of a target the darkest or the brightest value that any of `moves` can.
#[derive(Clone, Copy)]
pub struct Lean<'a> {
    pub bright: bool,
    pub moves: &'a [DVec2],
    pub mirrors_depth: bool,
    pub tie_pixels: f64,
}

impl Reference {
    pub fn new(scene: &Scene, size: [u32; 2], time: f64) -> Self {
        Self::leaning(scene, size, time, None)
    }

    pub fn leaning(scene: &Scene, size: [u32; 2], time: f64, lean: Option<Lean>) -> Self {
        Self::build(scene, size, time, lean, false)
    }

    /// With each vertex on the coarsest grid that Vulkan allows. That moves each edge its own way,
    /// and can turn a sliver around, which no move of the whole picture does.
    pub fn snapped(scene: &Scene, size: [u32; 2], time: f64) -> Self {
        Self::build(scene, size, time, None, true)
    }

    fn build(scene: &Scene, size: [u32; 2], time: f64, lean: Option<Lean>, snaps: bool) -> Self {
        let (view, air) = (View::new(scene, size, time), Air::new(scene));
        let lamps: Rc<[Lamp]> =
            scene.lights.iter().map(|light| Lamp::new(light, scene.color_space)).collect();
        let environment = scene.environment.as_ref().map(EnvironmentLight::new);
        let (mut bodies, mut triangles, mut splats) = (Vec::new(), Vec::new(), Vec::new());
        for bodies::Group { material, copies } in bodies::groups(scene, &view, time) {
            let texels = |texture: &_, space| Texels::of(texture, space, scene, time, lean);
            let surface = Rc::new(Surface::new(&material, scene.color_space, &texels));
            for bodies::Placed { centre, triangles: placed, splats: own, playhead } in copies {
                splats.extend(own);
                for mut corners in placed {
                    if air.stage() != FogStage::Pixel {
                        corners.iter_mut().for_each(|corner| fog_vertex(corner, &air, &view));
                    }
                    if is_lit_at_vertices(&surface, &lamps) {
                        for corner in &mut corners {
                            let beams: Vec<_> =
                                lamps.iter().map(|lamp| lamp.beam_at(corner.position)).collect();
                            let (to_eye, ambient) =
                                ((view.eye - corner.position).normalize(), ambient(scene));
                            let (vertex, environment) = (*corner, environment.as_ref());
                            let spot = Spot { vertex, playhead, to_eye, ambient, environment, beams: &beams };
                            light_vertex(corner, &surface, &spot);
                        }
                    }
                    if snaps {
                        corners.iter_mut().for_each(|corner| corner.position = view.snapped(corner.position));
                    }
                    triangles.push(Triangle { corners, body: bodies.len(), order: triangles.len() });
                }
                bodies.push(Body { surface: surface.clone(), centre, playhead });
            }
        }
        let plain = Self {
            splats: Rc::new([]),
            scene: scene.clone(),
            size,
            view: view.into(),
            air: air.into(),
            lamps,
            environment,
            bodies: bodies.into(),
            tree: Tree::new(triangles).into(),
            mirrors_depth: false,
            tie_pixels: 0.0,
            is_anisotropic: false,
            is_target: false,
        };
        splats.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        for splat in &mut splats {
            splat.color = plain
                .air
                .haze(&plain.view, splat.centre, &|point| plain.light_at(point, None))
                .over(splat.color);
        }
        Self { splats: splats.into(), ..plain }
    }

    /// The picture's four values from 0 to 255, unrounded, for a pixel whose top left is `corner`.
    pub fn pixel(&self, corner: DVec2) -> DVec4 {
        self.finish(self.resolved(corner))
    }

    /// Pixels whose range holds all that this one can be, when each sample may make any of `moves`.
    pub fn extremes(&self, corner: DVec2, moves: &[DVec2]) -> Vec<DVec4> {
        darkest_and_brightest(&self.choices(corner, moves)).map(|mean| self.finish(mean)).into()
    }

    /// For each sample, those of its possible values that have the least or the most of a channel.
    fn choices(&self, corner: DVec2, moves: &[DVec2]) -> Vec<Vec<DVec4>> {
        let shadows: Vec<_> =
            (0..self.lamps.len()).filter(|&lamp| self.lamps[lamp].casts_shadows()).collect();
        let of_sample = |&place: &[f64; 2]| {
            let shadings =
                if place == CENTRE { &[Centroid][..] } else { &[EachSample, Centroid, FirstCovered] };
            let mut values = Vec::new();
            for &step in moves {
                values.extend(shadings.iter().map(|&at| self.sample(corner + step, place, at, None)));
                // Each light has its own map, so one shadow's edge may move while the others stay.
                if shadows.len() > 1 {
                    let slipped = |&lamp| self.sample(corner, place, Centroid, Some((lamp, step)));
                    values.extend(shadows.iter().map(slipped));
                }
            }
            let mut ends = Vec::new();
            for channel in 0..4 {
                let by_channel = |a: &&DVec4, b: &&DVec4| a[channel].total_cmp(&b[channel]);
                for end in [values.iter().min_by(by_channel), values.iter().max_by(by_channel)] {
                    ends.extend(end.copied().filter(|end| !ends.contains(end)));
                }
            }
            ends
        };
        self.sample_places().iter().map(of_sample).collect()
    }

    /// The top left corner of each pixel, row by row.
    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        let [width, height] = self.size;
        // Keeps the rays of a symmetric scene from meeting both triangles at a shared edge.
        let nudge = dvec2(1.3e-5, 0.7e-5);
        (0..width * height).map(move |index| dvec2((index % width).into(), (index / width).into()) + nudge)
    }

    fn sample_places(&self) -> &'static [[f64; 2]] {
        match self.scene.samples {
            1 => &[CENTRE],
            4 => &[[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]],
            other => panic!("the reference has no positions for {other} samples"),
        }
    }

    fn resolved(&self, corner: DVec2) -> DVec4 {
        let samples = self.sample_places().iter().map(|&place| self.sample(corner, place, Centroid, None));
        samples.sum::<DVec4>() / f64::from(self.scene.samples)
    }

    fn finish(&self, target: DVec4) -> DVec4 {
        output::finish(target, &self.scene, self.background().w < 1.0)
    }

    /// Draws what lies at a place in a pixel, in order, into one sample of colour and depth.
    /// `slip` moves the shadows of one lamp by some pixels.
    fn sample(
        &self,
        corner: DVec2,
        [x, y]: [f64; 2],
        shaded_at: ShadedAt,
        slip: Option<(usize, DVec2)>,
    ) -> DVec4 {
        let [mirrored_ray, central_ray] =
            [[1.0 - x, y], CENTRE].map(|place| self.view.ray(corner + DVec2::from(place)));
        let depth = |hit: &Hit| match self.mirrors_depth {
            false => ticks(self.biased(hit)),
            true => hit
                .triangle
                .meet_plane(mirrored_ray)
                .filter(|hit| hit.along > 0.0)
                .map_or(i64::MAX, |hit| ticks(self.biased(&hit))),
        };
        let mut hits = self.fragments(corner + dvec2(x, y));
        hits.sort_by_key(|hit| self.draw_order(hit));

        let by_fragment = matches!(self.scene.transparency, Transparency::Exact | Transparency::Weighted);
        let slack = |hit: &Hit| {
            let beside = |step: DVec2| hit.triangle.meet_plane(self.view.ray(corner + dvec2(x, y) + step));
            let moves = [DVec2::X, DVec2::Y].map(|axis| beside(axis * self.tie_pixels));
            ticks(moves.iter().flatten().map(|moved| (moved.along - hit.along).abs()).fold(0.0, f64::max))
        };
        let may_tie = |hit: &Hit| self.tie_pixels > 0.0 && self.surface(hit).blend != Blend::Opaque;
        let ties =
            |a: &Hit, b: &Hit| may_tie(a) && ticks(self.biased(a) - self.biased(b)) <= slack(a).min(slack(b));
        if by_fragment {
            hits.chunk_by_mut(ties).for_each(|tied| tied.sort_by_key(|hit| hit.triangle.order));
        }
        let mut nearest = i64::MAX;
        hits.retain(|hit| {
            let surface = self.surface(hit);
            let passes = !surface.depth_test
                || depth(hit) <= nearest
                || (may_tie(hit) && depth(hit) - slack(hit) <= nearest);
            if passes && surface.depth_write && (surface.blend == Blend::Opaque || !by_fragment) {
                nearest = depth(hit);
            }
            passes
        });

        let last_opaque = hits.iter().rposition(|hit| self.surface(hit).blend == Blend::Opaque);
        let start = if last_opaque.is_some() { DVec4::ZERO } else { self.sky(central_ray) };
        let mut splats = self.splats.iter().peekable();
        let mut with_splats_beyond = |depth: f64, behind: DVec4| {
            let farther = std::iter::from_fn(|| splats.next_if(|splat| splat.depth > depth));
            farther.fold(behind, |behind, splat| splat.over(behind, corner + 0.5, self.scene.color_space))
        };
        let light = hits[last_opaque.unwrap_or(0)..].iter().fold(start, |behind, hit| {
            let behind = with_splats_beyond(hit.along, behind);
            let shaded = self.shaded_place(hit.triangle, corner, shaded_at).unwrap_or(corner + dvec2(x, y));
            let on_plane = hit.triangle.meet_plane(self.view.ray(shaded)).unwrap_or(*hit);
            let slip = slip.and_then(|(lamp, step)| {
                let ray = self.view.ray(shaded + step);
                Some((lamp, hit.triangle.meet_plane(ray)?.vertex().position))
            });
            self.draw(hit, self.footprint(&on_plane, shaded), self.fade(&on_plane, corner), behind, slip)
        });
        let light = with_splats_beyond(f64::MIN, light);
        if self.is_target { light } else { output::displayed(light, &self.scene) }
    }

    /// What is at `place` in the picture, and is neither culled nor cut out.
    fn fragments(&self, place: DVec2) -> Vec<Hit<'_>> {
        let mut hits = self.tree.hits(self.view.ray(place), self.view.near..self.view.far);
        hits.retain(|hit| match self.surface(hit).cull {
            Cull::Back => hit.front,
            Cull::Front => !hit.front,
            _ => true,
        });
        hits.retain(|hit| self.surface(hit).keeps(&self.footprint(hit, place), self.playhead(hit)));
        hits
    }

    fn biased(&self, hit: &Hit) -> f64 {
        hit.along - self.surface(hit).depth_bias
    }

    /// Of a soft surface: the mean over those of the pixel's samples in which it can show.
    fn fade(&self, hit: &Hit, corner: DVec2) -> f64 {
        let soft = self.surface(hit).soft;
        if soft == 0.0 {
            return 1.0;
        }
        let at_sample = |&place: &[f64; 2]| {
            let mut solids = self.fragments(corner + DVec2::from(place));
            solids.retain(|solid| {
                self.surface(solid).blend == Blend::Opaque && self.surface(solid).depth_write
            });
            solids.iter().map(|solid| (self.biased(solid) - self.biased(hit)) / soft).fold(1.0, f64::min)
        };
        let fades: Vec<_> = self.sample_places().iter().map(at_sample).filter(|&fade| fade > 0.0).collect();
        fades.iter().sum::<f64>() / fades.len().max(1) as f64
    }

    /// The vertex of `hit`, which is seen at `place`, with what that pixel spans of its texture.
    fn footprint(&self, hit: &Hit, place: DVec2) -> Vertex {
        let mut vertex = hit.vertex();
        if self.is_anisotropic {
            let uv_at = |place| Some(hit.triangle.meet_plane(self.view.ray(place))?.vertex().uv);
            let span = |axis: DVec2| Some(uv_at(place + axis / 2.0)? - uv_at(place - axis / 2.0)?);
            vertex.uv_spans = DVec2::AXES.map(|axis| span(axis).unwrap_or_default());
        }
        vertex
    }

    /// `None` for the sample itself.
    fn shaded_place(&self, triangle: &Triangle, corner: DVec2, shaded_at: ShadedAt) -> Option<DVec2> {
        let covers = |place: &DVec2| {
            triangle.meet_plane(self.view.ray(*place)).is_some_and(|hit| hit.weights.min_element() >= 0.0)
        };
        let places = self.sample_places().iter().map(|&place| corner + DVec2::from(place));
        let covered: Vec<_> = match shaded_at {
            Centroid | FirstCovered if self.scene.samples > 1 => places.filter(covers).collect(),
            _ => return None,
        };
        match shaded_at {
            FirstCovered if covered.len() < self.sample_places().len() => covered.first().copied(),
            _ => (!covered.is_empty()).then(|| covered.iter().sum::<DVec2>() / covered.len() as f64),
        }
    }

    fn draw_order(&self, hit: &Hit) -> (bool, i64, usize, bool, usize) {
        let Triangle { body, order, .. } = *hit.triangle;
        if self.surface(hit).blend == Blend::Opaque {
            return (false, 0, body, false, order);
        }
        let centre_distance = self.bodies[body].centre.distance(self.view.eye) - self.surface(hit).depth_bias;
        match self.scene.transparency {
            Transparency::Unsorted => (true, 0, body, false, order),
            Transparency::Sorted => (true, -ticks(centre_distance), body, hit.front, order),
            _ => (true, -ticks(self.biased(hit)), body, false, order),
        }
    }

    fn draw(
        &self,
        hit: &Hit,
        mut vertex: Vertex,
        fade: f64,
        behind: DVec4,
        slip: Option<(usize, DVec3)>,
    ) -> DVec4 {
        let (surface, playhead) = (self.surface(hit), self.playhead(hit));
        let is_flipped = !hit.front && surface.shading != Shading::Direct3d9;
        vertex.normal = surface.normal(&vertex, playhead, || hit.triangle.uv_axes())
            * if is_flipped { -1.0 } else { 1.0 };
        let beams = self.light_at(vertex.position, slip);
        let to_eye = (self.view.start_of_ray_to(vertex.position) - vertex.position).normalize();
        let (ambient, environment) = (ambient(&self.scene), self.environment.as_ref());
        let mut spot = Spot { vertex, playhead, to_eye, ambient, environment, beams: &beams };
        let mut base = surface.color * vertex.color;
        if surface.shading == Shading::Direct3d9 {
            if !is_lit_at_vertices(surface, &self.lamps) {
                light_vertex(&mut vertex, surface, &spot);
            }
            (base, spot.vertex) = (vertex.color.with_w(base.w), vertex);
        }
        let mut haze = match self.air.stage() {
            FogStage::Pixel => {
                self.air.haze(&self.view, vertex.position, &|point| self.light_at(point, None))
            }
            _ => self.air.unlit_haze(vertex.clearness),
        };
        if self.air.stage() == FogStage::VertexColor && surface.fog != fogbank::FogRule::Off {
            base = haze.over(base.truncate()).extend(base.w);
            haze = Haze::NONE;
        }
        let mut source = surface.shade(base, &spot);
        if fade < 1.0 {
            let color_fade = if surface.blend == Blend::Premultiplied { fade } else { 1.0 };
            source = blend::stored(source, self.scene.color_space) * DVec3::splat(color_fade).extend(fade);
        }
        blend::blend(surface, source, haze, behind, self.scene.color_space)
    }

    /// What each lamp brings to `point`, unless something opaque is in the way. `slip` names a lamp
    /// whose shadow is taken from another point.
    fn light_at(&self, point: DVec3, slip: Option<(usize, DVec3)>) -> Vec<light::Beam> {
        let blocks = |hit: &Hit| {
            let surface = self.surface(hit);
            surface.blend == Blend::Opaque && surface.keeps(&hit.vertex(), self.playhead(hit))
        };
        let beams = self.lamps.iter().enumerate().filter_map(|(index, lamp)| {
            let beam = lamp.beam_at(point);
            let origin = slip.filter(|(lamp, _)| *lamp == index).map_or(point, |(_, origin)| origin);
            let ray = Ray { origin, direction: beam.toward };
            (!lamp.casts_shadows() || !self.tree.hits(ray, 1e-6..beam.length).iter().any(blocks))
                .then_some(beam)
        });
        beams.collect()
    }

    /// The background, premultiplied, behind whatever fog reaches it.
    fn sky(&self, ray: Ray) -> DVec4 {
        let skybox = self.environment.as_ref().and_then(|environment| environment.background(ray.direction));
        let background = skybox.map_or(self.background(), |color| color.extend(1.0));
        let far_away = ray.origin + ray.direction.normalize() * self.view.far;
        let haze = match self.air.is_medium() {
            true => self.air.haze(&self.view, far_away, &|point| self.light_at(point, None)),
            false => Haze::NONE,
        };
        let sky = (haze.over(background.truncate()) * background.w).extend(background.w);
        blend::stored(sky, self.scene.color_space)
    }

    fn background(&self) -> DVec4 {
        let given = self.scene.background.map(|given| color(given, self.scene.color_space));
        given.unwrap_or(self.air.world_color().unwrap_or(DVec3::splat(0.1)).extend(1.0))
    }

    fn surface(&self, hit: &Hit) -> &Surface {
        &self.bodies[hit.triangle.body].surface
    }

    fn playhead(&self, hit: &Hit) -> Playhead {
        self.bodies[hit.triangle.body].playhead
    }
}

/// The mean of the samples, with each channel of each at its least, and at its most.
fn darkest_and_brightest(choices: &[Vec<DVec4>]) -> [DVec4; 2] {
    [DVec4::min, DVec4::max].map(|pick| {
        let ends = choices.iter().flat_map(|values| values.iter().copied().reduce(pick));
        ends.sum::<DVec4>() / choices.len() as f64
    })
}

fn fog_vertex(vertex: &mut Vertex, air: &Air, view: &View) {
    vertex.clearness = air.haze(view, vertex.position, &|_| Vec::new()).clearness.x;
}

fn is_lit_at_vertices(surface: &Surface, lamps: &[Lamp]) -> bool {
    surface.shading == Shading::Direct3d9 && !lamps.iter().any(Lamp::casts_shadows)
}

/// Leaves Direct3D 9's diffuse colour and highlight in `vertex`.
fn light_vertex(vertex: &mut Vertex, surface: &Surface, spot: &Spot) {
    let [diffuse, highlight] = surface.direct3d9((surface.color * vertex.color).truncate(), spot);
    (vertex.color, vertex.highlight) = (diffuse.extend(vertex.color.w), highlight);
}

fn ambient(scene: &Scene) -> DVec3 {
    color(scene.ambient, scene.color_space).truncate()
}

/// About the fixed X, then Y, then Z axis.
fn rotation(degrees: DVec3) -> DMat3 {
    let [x, y, z] = degrees.to_array().map(f64::to_radians);
    DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x)
}

/// A length in whole millionths, so that surfaces which coincide compare as equal.
fn ticks(length: f64) -> i64 {
    (length * 1e6).round() as i64
}

fn vector(numbers: [f32; 3]) -> DVec3 {
    Vec3::from(numbers).as_dvec3()
}

fn color(color: Color, space: ColorSpace) -> DVec4 {
    let written = Vec4::from(color.to_array(ColorSpace::Gamma));
    let is_hex = color != Color::from(written.to_array());
    if is_hex { output::working(written.as_dvec4(), space) } else { written.as_dvec4() }
}
