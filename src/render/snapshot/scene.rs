//! [`PreparedScene`], and the queries that passes make of it.

use std::borrow::Cow;

use glam::{DVec3, Mat3A};

use super::external::{ExternalDepth, ExternalImages};
use super::poses::Poses;
use super::primitive::Primitive;
use super::request::ExtraOutputs;
use super::subframe::{GROUP, Subframe};
use super::volumetrics::{Volumetrics, places_of};
use crate::render::frustum::{Frustum, Viewpoint, box_along, box_of_sprites_along};
use crate::render::pipeline::SetKind;
use crate::scene::{
    Backdrop, Bounds, Camera, Light, PlacedVolume, Scene, Sprite, SpriteLimits, Target, Transparency,
};

/// The sprites of one emitter or batch. They have a primitive of their own.
pub struct SpriteSet<'a> {
    pub sprites: Cow<'a, [Sprite]>,
    /// The world-space point to which the sprites' positions and `limits` are relative.
    pub origin: DVec3,
    pub limits: SpriteLimits,
    pub primitive: u32,
    /// How many sprites the earlier sets have.
    pub earlier: u32,
}

/// What a scene traces rays for.
#[derive(Clone, Copy, Default)]
pub struct Tracing {
    /// The environment's light is occluded, and smooth surfaces reflect the scene.
    pub occlusion: bool,
    pub glass: bool,
}

impl Tracing {
    pub fn any(self) -> bool {
        self.occlusion || self.glass
    }
}

/// A scene at one moment.
pub struct PreparedScene<'a> {
    pub source: &'a Scene,
    pub extras: ExtraOutputs,
    pub external: Option<&'a ExternalImages>,
    /// The size of the picture.
    pub size: [u32; 2],
    /// The subframe's own time, within the shutter's.
    pub time: f64,
    pub subframe: Subframe,
    /// The scene's transparency mode, or the fallback that the device supports.
    pub transparency: Transparency,
    /// Exact transparency was replaced by sorting, with the same result: see [`Self::only_sprites_blend`].
    pub sorts_exactly: bool,
    /// Exact transparency learns the order of a mesh's triangles from their provoking vertices.
    pub ranks_triangles: bool,
    pub primitives: Vec<Primitive<'a>>,
    /// For each object, the primitive of its first part. Those of the other parts follow it.
    pub first_primitives: Vec<u32>,
    pub poses: Poses,
    pub sprite_sets: Vec<SpriteSet<'a>>,
    /// The number of mesh instances, visible or not.
    pub instances: u64,
    /// The scene's camera, or an automatic one that frames the scene.
    pub camera: Camera,
    /// The lights of the scene and of its models, those with shadows first.
    pub lights: Vec<Light>,
    /// An upper bound on the width of any blended instance.
    pub widest_blended: f32,
    /// Some glass refracts.
    pub has_glass: bool,
    /// The number of Gaussian splats, visible or not.
    pub splats: u64,
    pub tracing: Tracing,
    /// Some shader reads the environment or a refraction view, or has a material's layers.
    pub is_physical: bool,
    /// The fog volumes, each followed by its fire if it has one.
    pub volumes: Vec<PlacedVolume>,
    pub volumetrics: Volumetrics,
    /// The ground's place along the up axis.
    pub ground_level: Option<f64>,
    pub warnings: Vec<String>,
}

impl<'a> PreparedScene<'a> {
    /// The depth of the caller's scene, if this scene is drawn over it.
    pub fn external_depth(&self) -> Option<&'a ExternalDepth> {
        self.external?.depth.as_ref()
    }

    /// Whether surfaces that are not the scene's fill the picture: a photograph's, or the caller's.
    pub fn has_backdrop(&self) -> bool {
        self.source.backdrop.is_some() || self.external_depth().is_some()
    }

    /// The backdrop, if it receives light and casts shadows. The default light does not count.
    pub fn lit_backdrop(&self) -> Option<&'a Backdrop> {
        let is_lit =
            |it: &&Backdrop| it.lit && self.external_depth().is_none() && self.source.light_count() > 0;
        self.source.backdrop.as_ref().filter(is_lit)
    }

    /// How many subframes in a row share their occlusion and their fog. Without lens blur, they see the same scene from the
    /// same place, to within a pixel.
    pub fn subframes_per_view(&self) -> u32 {
        if self.source.has_lens_blur() { 1 } else { self.subframe.count.min(GROUP) }
    }

    /// Whether this subframe uses the occlusion and the fog of the one before it.
    pub fn repeats_view(&self) -> bool {
        !self.subframe.index.is_multiple_of(self.subframes_per_view())
    }

    /// The layout of each view's descriptor set.
    pub fn view_set(&self) -> SetKind {
        SetKind::View {
            shadow_maps: (self.shadowed_lights().len() as u32).max(1),
            grids: 1 + self.volumetrics.grid_places().into_iter().max().unwrap_or(0),
            screen_images: 1 + self.screen_image_places().into_iter().max().unwrap_or(0),
            refraction_images: 1 + u32::from(self.has_glass),
        }
    }

    /// The indices of the reflected light, the transmitted light and the fine fog among the view's screen images,
    /// or 0 if absent.
    pub fn screen_image_places(&self) -> [u32; 3] {
        places_of([self.has_paths(), self.tracing.glass, self.volumetrics.may_have_fine_fog])
    }

    /// The bounds of the objects and sprites with a primitive that `counts`, relative to `origin` and along `axes`.
    pub fn bounds_along(&self, axes: Mat3A, origin: DVec3, counts: impl Fn(&Primitive) -> bool) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for (index, (object, &first)) in self.source.objects.iter().zip(&self.first_primitives).enumerate() {
            let primitives = &self.primitives[first as usize..][..object.parts().len()];
            if primitives.iter().any(&counts) {
                let model = self.poses.of(index).map_or(object.mesh.0.bounds, |posed| posed.pose.bounds);
                bounds = bounds.union(box_along(axes, self.source, (object, model), self.time, origin));
            }
        }
        for set in &self.sprite_sets {
            if counts(&self.primitives[set.primitive as usize]) {
                bounds =
                    bounds.union(box_of_sprites_along(axes, set.limits.bounds.moved(set.origin - origin)));
            }
        }
        bounds
    }

    /// Whether any of `primitives` needs the opaque surfaces' depth in its shader.
    pub fn reads_opaque_depth<'p>(&self, mut primitives: impl Iterator<Item = &'p Primitive<'p>>) -> bool {
        primitives
            .any(|primitive| primitive.surface.soft > 0.0 || primitive.tests_own_depth(self.transparency))
    }

    pub fn shadowed_lights(&self) -> &[Light] {
        &self.lights[..self.lights.partition_point(Light::casts_shadows)]
    }

    /// The frustum that a view is drawn with. Orthographic depth is linear, so its range is fitted to the
    /// scene to keep its precision.
    pub fn clipping(&self, viewpoint: &Viewpoint) -> Frustum {
        let mut frustum = viewpoint.frustum;
        let is_deep = frustum.far - frustum.near > 8.0 * frustum.down.length();
        if frustum.orthographic && is_deep && !self.has_backdrop() {
            let bounds = self.bounds_along(viewpoint.axes(), viewpoint.eye, |_| true);
            let bias = self.primitives.iter().map(|it| it.surface.depth_bias.abs()).fold(0.0, f32::max);
            let margin = 0.25 * bounds.min.abs().max(bounds.max.abs()).max_element() + bias;
            let (near, far) =
                (frustum.near.max(bounds.min.z - margin), frustum.far.min(bounds.max.z + margin));
            if near < far && !bounds.is_empty() {
                (frustum.near, frustum.far) = (near, far);
            }
        }
        frustum
    }

    /// The camera of a render target: its own, or else the picture's.
    pub fn camera_of(&self, target: &Target) -> Camera {
        let (scene, aspect) = (self.source, target.size[0] as f32 / target.size[1] as f32);
        let is_given =
            scene.camera.is_some() || self.external.is_some_and(|external| external.camera.is_some());
        match &target.camera {
            Some(own) => scene.placed(own, aspect, self.time),
            None if is_given => self.camera.clone().resized(self.size, target.size),
            None => scene.framing_camera(aspect),
        }
    }

    /// The factor on all light that the fog scatters. Mixed media apply their own albedos, of which 1 is a `scatter` of 0.25.
    pub fn scatter(&self) -> f32 {
        match self.source.has_mixed_media() {
            true => 0.25 * f32::from(self.source.has_lit_fog()),
            false => self
                .source
                .fog
                .as_ref()
                .filter(|_| self.source.has_atmosphere())
                .map_or(0.0, |fog| fog.scatter),
        }
    }
}
