//! What a check is, and those of fog and transparency.
//!
//! Each scene is seen in parallel from `z` = 5, and spans -1 to 1. So a pixel's colour has a closed form.

use fogbank::{Backdrop, DensityMap, Mesh, Object, Scene, Splats, Sprite, SpriteBatch};
use glam::{Vec2, Vec3, vec3};

use crate::cli::failure::Outcome;

/// The picture's side is odd, so that x = 0 runs through the middle of a pixel.
pub const SIDE: u32 = 65;
pub const PIXEL: f32 = 2.0 / SIDE as f32;
pub const TIME: f64 = 1.0;

const STAGE: &str = "
background = [0, 0, 0]
ambient = [0, 0, 0]
camera = { orthographic = 2, far = 20 }
";
/// The materials that the checks' scenes refer to by name.
const MATERIALS: &str = "
material.red = { shading = 'unlit', color = [0.8, 0.1, 0.1] }
material.blue = { shading = 'unlit', color = [0.1, 0.2, 0.9] }
material.white = { cull = 'none' }
material.red-pane = { shading = 'unlit', color = [0.8, 0.1, 0.1, 0.6] }
material.blue-pane = { shading = 'unlit', color = [0.1, 0.2, 0.9, 0.6] }
";
pub const RED: Vec3 = vec3(0.8, 0.1, 0.1);
pub const BLUE: Vec3 = vec3(0.1, 0.2, 0.9);
const FOG: Vec3 = Vec3::splat(0.5);

/// A red wall that lies 5 + x from the eye.
const RAMP: &str = "{ mesh = 'quad', scale = 9, rotation = [0, 45, 0], material = 'red' }";
/// Two panes that cross at x = 0. On the left, the red one is in front.
const CROSS: &str = "{ mesh = 'quad', scale = 9, rotation = [0, 30, 0], material = 'red-pane' },
    { mesh = 'quad', scale = 9, rotation = [0, -30, 0], material = 'blue-pane' }";

const EXACT: &str = "fragmentStoresAndAtomics";

pub struct Check {
    pub name: &'static str,
    toml: String,
    /// Adds in code whatever a scene file could load only from another file.
    complete: fn(&mut Scene) -> Outcome,
    /// The colour at a place, in the scene's colour space. `None` where an edge leaves it open.
    pub expected: fn(Vec2) -> Option<Vec3>,
    /// The largest error allowed, in levels of 255.
    pub tolerance: u8,
    /// The device features that the check needs.
    pub needs: &'static [&'static str],
}

impl Check {
    /// `keys` come before the `objects`.
    pub fn new(name: &'static str, keys: &str, objects: &str, expected: fn(Vec2) -> Option<Vec3>) -> Self {
        let toml = format!("{STAGE}{keys}\nobject = [{objects}]{MATERIALS}");
        Self { name, toml, complete: |_| Ok(()), expected, tolerance: 2, needs: &[] }
    }

    pub fn completed_by(self, complete: fn(&mut Scene) -> Outcome) -> Self {
        Self { complete, ..self }
    }

    pub fn within(self, tolerance: u8) -> Self {
        Self { tolerance, ..self }
    }

    fn needing(self, needs: &'static [&'static str]) -> Self {
        Self { needs, ..self }
    }

    pub fn scene(&self) -> Outcome<Scene> {
        let mut scene = Scene::from_toml(&self.toml, "")?;
        (self.complete)(&mut scene).map(|()| scene)
    }
}

/// `left` or `right` of x = 0, at least `margin` from it.
pub fn sides(x: f32, margin: f32, left: Vec3, right: Vec3) -> Option<Vec3> {
    (x.abs() > margin).then_some(if x < 0.0 { left } else { right })
}

fn fogged(color: Vec3, optical_depth: f32) -> Vec3 {
    FOG.lerp(color, (-optical_depth).exp())
}

pub fn fog() -> Vec<Check> {
    let roofed = "{ mesh = 'quad', scale = 9, material = 'red' },
        { mesh = 'cube', scale = [4, 0.2, 14], position = [-2, 2, 0], material = 'white' }";
    vec![
        Check::new("linear-fog", "fog = { start = 4.3, end = 5.7 }", RAMP, |at| {
            Some(RED.lerp(FOG, ((5.0 + at.x - 4.3) / 1.4).clamp(0.0, 1.0)))
        }),
        Check::new("exp-fog", "fog = { mode = 'exp', density = 0.2 }", RAMP, |at| {
            Some(fogged(RED, 0.2 * (5.0 + at.x)))
        }),
        Check::new(
            "gamma-exp2-fog",
            "color_space = 'gamma'\nfog = { mode = 'exp2', density = 0.2 }",
            RAMP,
            |at| Some(fogged(RED, (0.2 * (5.0 + at.x)).powi(2))),
        ),
        Check::new("height-fog", "fog = { mode = 'height', density = 0.1, falloff = 2 }", RAMP, |at| {
            Some(fogged(RED, 0.1 * (-2.0 * at.y).exp() * (5.0 + at.x)))
        }),
        Check::new(
            "coloured-fog",
            "fog = { mode = 'exp', density = 0.2, extinction = [2, 1, 0] }",
            RAMP,
            |at| Some(FOG + (RED - FOG) * (-0.2 * (5.0 + at.x) * vec3(2.0, 1.0, 0.0)).exp()),
        ),
        Check::new("fog-volume", "fog_volume = [{ position = [0, 0, 3], scale = 1.6 }]", RAMP, |at| {
            let half_chord = (0.64 - at.length_squared()).max(0.0).sqrt();
            ((at.length() - 0.8).abs() > 0.01).then(|| fogged(RED, 2.0 * half_chord))
        }),
        Check::new(
            "density-map",
            "fog_volume = [{ shape = 'box', position = [0, 0, 3], scale = [4, 4, 2] }]",
            RAMP,
            |at| Some(fogged(RED, 2.0 * (0.5 + 0.25 * at.x))),
        )
        .completed_by(|scene| {
            scene.fog_volumes[0].density_map = Some(DensityMap::new([2, 1, 1], &[0.25, 0.75])?);
            Ok(())
        }),
        Check::new(
            "light-shafts",
            "fog = { mode = 'exp', density = 0.1, scatter = 0.4 }\nlight = [{ shadows = true }]",
            roofed,
            |at| sides(at.x, 0.15, fogged(RED, 0.5), fogged(RED, 0.5) + 0.4 * (1.0 - (-0.5_f32).exp())),
        ),
        Check::new("backdrop", "fog = { mode = 'exp', density = 0.2 }", "", |at| {
            sides(at.x, PIXEL, fogged(Vec3::X, 0.4), fogged(Vec3::X, 1.6))
        })
        .completed_by(|scene| {
            let depths = (0..SIDE * SIDE).map(|index| if index % SIDE < SIDE / 2 { 2.0 } else { 8.0 });
            let red = [255, 0, 0, 255].repeat(depths.len());
            scene.backdrop = Some(Backdrop::new([SIDE; 2], red, depths.collect::<Vec<_>>())?);
            Ok(())
        }),
    ]
}

/// The colour of `front` over `back` over black, each with an alpha of 0.6.
fn panes(front: Vec3, back: Vec3) -> Vec3 {
    (0.6 * back).lerp(front, 0.6)
}

pub fn transparency() -> Vec<Check> {
    // The four quarters of the picture, 2 from the eye.
    let blends = [("additive", "-1, 1"), ("multiply", "1, 1"), ("screen", "-1, -1"), ("min", "1, -1")].map(
        |(blend, place)| {
            format!(
                "{{ mesh = 'quad', scale = 2, position = [{place}, 3], \
               material = {{ shading = 'unlit', color = [0.1, 0.2, 0.9, 0.6], blend = '{blend}' }} }},"
            )
        },
    );
    let blends = blends.concat() + RAMP;
    let blended = |at: Vec2| {
        let (behind, through) = (fogged(RED, 0.1 * (5.0 + at.x)), (-0.2_f32).exp());
        let (light, filter) = ((1.0 - through) * FOG, Vec3::ONE.lerp(BLUE, 0.6));
        let top =
            sides(at.x, PIXEL, behind + 0.6 * through * BLUE, filter * behind + (1.0 - filter) * light)?;
        let screened = behind + 0.6 * BLUE * (through + light - behind);
        sides(at.y, PIXEL, sides(at.x, PIXEL, screened, behind.min(fogged(BLUE, 0.2)))?, top)
    };
    let stacked = "{ mesh = 'quad', scale = 9, position = [0, 0, 1], material = 'red-pane' },
        { mesh = 'quad', scale = 9, material = 'blue-pane' }";
    let deep = "{ mesh = 'quad', scale = 0.5, grid = { count = [1, 1, 150], step = [0, 0, 0.01] }, \
        material = { shading = 'unlit', color = [0.1, 0.2, 0.9, 0.01] } }";
    let one_pane =
        format!("{RAMP}, {{ mesh = 'quad', scale = 9, position = [0, 0, 2], material = 'blue-pane' }}");
    let exp_fog = "fog = { mode = 'exp', density = 0.1 }";
    vec![
        Check::new("sorted", "transparency = 'sorted'", stacked, |_| Some(panes(RED, BLUE))),
        Check::new("weighted", "transparency = 'weighted'", &one_pane, |_| Some(RED.lerp(BLUE, 0.6))),
        Check::new("exact", "", CROSS, |at| sides(at.x, PIXEL / 2.0, panes(RED, BLUE), panes(BLUE, RED)))
            .needing(&[EXACT]),
        // In the middle column, two samples lie on either side.
        Check::new("exact-msaa", "samples = 4", CROSS, |at| {
            let (left, right) = (panes(RED, BLUE), panes(BLUE, RED));
            sides(at.x, PIXEL / 2.0, left, right).or(Some(left.midpoint(right)))
        })
        .needing(&[EXACT, "sampleRateShading"]),
        Check::new("exact-150-layers", "", deep, |at| {
            sides(at.abs().max_element() - 0.25, PIXEL, BLUE * (1.0 - 0.99_f32.powi(150)), Vec3::ZERO)
        })
        .needing(&[EXACT]),
        Check::new("blends-in-fog", &format!("transparency = 'sorted'\n{exp_fog}"), &blends, blended),
        Check::new("exact-blends-in-fog", exp_fog, &blends, blended).needing(&[EXACT]),
        // The ramp hides a white splat on the left. In gamma space, splats blend as all else does.
        Check::new("splats", "color_space = 'gamma'", RAMP, |at| {
            let variance = 0.25 + 0.3 * PIXEL * PIXEL;
            sides(
                at.x,
                PIXEL,
                RED,
                RED.lerp(Vec3::ONE, 0.8 * (-at.length_squared() / (2.0 * variance)).exp()),
            )
        })
        .completed_by(|scene| {
            let splats =
                Splats::default().with_positions([[0.0; 3]]).with_scales([[0.5; 3]]).with_opacities([0.8]);
            scene.objects.push(Object::new(Mesh::of_splats(&splats)?));
            Ok(())
        }),
        Check::new(
            "soft-sprite",
            "transparency = 'sorted'\nmaterial.smoke = { shading = 'unlit', blend = 'alpha', soft = 1 }",
            RAMP,
            |at| Some(RED.lerp(BLUE, (0.5 + at.x).clamp(0.0, 1.0))),
        )
        .completed_by(|scene| {
            let sprite = Sprite::default()
                .with_position([0.0, 0.0, 0.5])
                .with_size([4.0; 2])
                .with_color(BLUE.extend(1.0));
            let mut batch = SpriteBatch { material: scene.find_material("smoke"), ..SpriteBatch::default() };
            batch.set_sprites(&[sprite]);
            scene.sprite_batches.push(batch);
            Ok(())
        }),
    ]
}
