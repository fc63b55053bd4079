//! The checks of geometry, textures and light.

use fogbank::{Environment, EnvironmentMap, Scene, Texture, Wrap};
use glam::{Vec2, Vec3, vec3};

use super::checks::{BLUE, Check, PIXEL, RED, sides};
use crate::cli::failure::Outcome;

const WALL: &str = "{ mesh = 'quad', scale = 9, material = 'white' }";
/// Red on the left of x = 0 and blue on the right, at z = -2.
const HALVES: &str = "{ mesh = 'quad', scale = 9, position = [-4.5, 0, -2], material = 'red' },
    { mesh = 'quad', scale = 9, position = [4.5, 0, -2], material = 'blue' }";
const SLANTED_LIGHT: &str = "direction = [-1, 0, -1]";
const COSINE: f32 = std::f32::consts::FRAC_1_SQRT_2;

pub fn checks() -> Vec<Check> {
    [geometry(), textures(), light()].into_iter().flatten().collect()
}

fn geometry() -> Vec<Check> {
    let crossing = "{ mesh = 'quad', scale = 9, rotation = [0, 30, 0], material = 'red' },
        { mesh = 'quad', scale = 9, rotation = [0, -30, 0], material = 'blue' },
        { mesh = 'quad', scale = 9, rotation = [0, 180, 0], position = [0, 0, 3], material = 'red' }";
    let screen = format!(
        "{HALVES}, {{ mesh = 'quad', scale = [1, 2, 1], position = [0.5, 0, 0], material = {{ shading = 'unlit', texture = 'target:view' }} }}"
    );
    vec![
        Check::new("depth-and-culling", "", crossing, |at| sides(at.x, PIXEL / 2.0, RED, BLUE)),
        Check::new("msaa", "samples = 4", HALVES, |at| {
            sides(at.x, PIXEL / 2.0, RED, BLUE).or(Some(RED.midpoint(BLUE)))
        }),
        Check::new("quality", "quality = 4", HALVES, |at| {
            sides(at.x, PIXEL / 2.0, RED, BLUE).or(Some(RED.midpoint(BLUE)))
        }),
        Check::new("render-target", "target.view.size = [32, 32]", &screen, |at| {
            sides(at.x - 0.5, 2.0 * PIXEL, RED, BLUE)
        }),
        // The quad's left edge has come from -1 to 0.
        Check::new("animation", "", "", |at| sides(at.x, PIXEL, Vec3::ZERO, RED))
            .completed_by(super::model::add_to),
        Check::new("tone-map", "tone_map = 'neutral'\nexposure = 0.8", HALVES, |at| {
            sides(at.x, PIXEL, 0.8 * RED - 0.04, 0.8 * BLUE - 0.04)
        }),
    ]
}

fn paint(scene: &mut Scene, texture: Texture) -> Outcome {
    if let Some(material) = scene.objects[0].material.and_then(|id| scene.material_mut(id)) {
        material.texture = Some(texture);
    }
    Ok(())
}

fn textures() -> Vec<Check> {
    let painted = |keys| format!("{{ mesh = 'quad', scale = 2, material = {{ shading = 'unlit'{keys} }} }}");
    vec![
        // Light is filtered, not its sRGB bytes. A filter may have only 8 bits, which shows in the dark.
        Check::new("texture", "", &painted(""), |at| {
            let share = (at.x + 0.5).clamp(0.0, 1.0);
            (!(0.4..0.55).contains(&at.x.abs())).then_some(vec3(1.0 - share, 0.2159, share))
        })
        .completed_by(|scene| {
            paint(
                scene,
                Texture::new([2, 1], [255, 128, 0, 255, 0, 128, 255, 255])?.with_wrap([Wrap::Clamp; 2]),
            )
        }),
        Check::new("mipmaps", "", &painted(""), |_| Some(Vec3::splat(0.5))).completed_by(|scene| {
            let stripes = [[0, 0, 0, 255], [255; 4]].concat().repeat(256 * 512);
            paint(scene, Texture::new([512; 2], stripes)?)
        }),
        Check::new("cut-out", "", &format!("{}, {HALVES}", painted(", alpha_cutoff = 0.5")), |at| {
            sides(at.y, PIXEL, sides(at.x, PIXEL, RED, BLUE)?, Vec3::ONE)
        })
        .completed_by(|scene| {
            paint(
                scene,
                Texture::new([1, 2], [255, 255, 255, 255, 255, 255, 255, 0])?.with_wrap([Wrap::Clamp; 2]),
            )
        }),
    ]
}

fn light_evenly(scene: &mut Scene, occlusion: bool) -> Outcome {
    let map = EnvironmentMap::new(8, 4, [[0.5; 3]; 32])?;
    scene.environment = Some(Environment::default().with_map(map).with_occlusion(occlusion));
    Ok(())
}

fn light() -> Vec<Check> {
    // Out of view, and between the light and x < 0.
    let blocked_by = |material| {
        format!(
            "{WALL}, {{ mesh = 'quad', scale = [1.5, 4, 1], position = [2.25, 0, 3], material = '{material}' }}"
        )
    };
    let metal = "{ mesh = 'quad', scale = 9, material = { shading = 'pbr', metallic = 1, roughness = 0.6, color = [0.3, 0.2, 0.1] } }";
    let white_metal =
        "{ mesh = 'sphere', scale = 4, material = { shading = 'pbr', metallic = 1, roughness = 0.6 } }";
    let beside_a_wall = format!(
        "{WALL}, {{ mesh = 'quad', scale = 900, rotation = [0, -90, 0], position = [1.5, 0, 0], material = {{ color = [0, 0, 0] }} }}"
    );
    let mirrored_wall = "{ mesh = 'quad', scale = 4, rotation = [0, 45, 0], material = { shading = 'pbr', metallic = 1, roughness = 0 } },
        { mesh = 'quad', scale = 4, rotation = [0, -90, 0], position = [6, 2, 0], material = 'red' }";
    let slab = format!(
        "{HALVES}, {{ mesh = 'cube', scale = [4, 4, 1], rotation = [0, 30, 0], position = [0, 0, 1], \
         material = {{ shading = 'pbr', roughness = 0, transmission = 1, thickness = 1 }} }}"
    );
    vec![
        Check::new("point-light", "light = [{ kind = 'point', position = [0, 0, 1] }]", WALL, |at| {
            Some(Vec3::splat(at.extend(1.0).length().powi(-3)))
        }),
        // Head on, GGX reflects f0 / (4 alpha^2).
        Check::new("pbr", "light = [{ direction = [0, 0, -1] }]", metal, |_| {
            Some(vec3(0.3, 0.2, 0.1) / (4.0 * 0.6_f32.powi(4)))
        }),
        Check::new(
            "shadow",
            &format!("light = [{{ {SLANTED_LIGHT}, shadows = true }}]"),
            &blocked_by("white"),
            |at| sides(at.x, 0.1, Vec3::ZERO, Vec3::splat(COSINE)),
        ),
        Check::new(
            "tinted-shadow",
            &format!("light = [{{ {SLANTED_LIGHT}, tinted_shadows = true }}]"),
            &blocked_by("red-pane"),
            |at| sides(at.x, 0.1, Vec3::splat(0.4 * COSINE), Vec3::splat(COSINE)),
        ),
        // A white furnace: white metal loses no light.
        Check::new("environment", "", white_metal, |_| Some(Vec3::splat(0.5)))
            .completed_by(|scene| light_evenly(scene, false)),
        // The wall hides half of the sky. Rays are random, so this has noise.
        Check::new("occlusion", "", &beside_a_wall, |at: Vec2| {
            (at.abs().max_element() < 0.8).then_some(Vec3::splat(0.25))
        })
        .completed_by(|scene| light_evenly(scene, true))
        .within(12),
        // By Snell's law the slab shifts the edge by sin(30 - 19.47) / cos(19.47), and each face reflects 4%.
        Check::new("refraction", "light = [{ color = [0, 0, 0] }]", &slab, |at| {
            sides(at.x - 0.194, 2.0 * PIXEL, 0.9216 * RED, 0.9216 * BLUE)
                .filter(|_| at.abs().max_element() < 0.6)
        }),
        // The mirror sends each line of sight to the right, where a red wall stands above y = 0.
        Check::new("mirror", "", mirrored_wall, |at| sides(at.y, PIXEL, Vec3::splat(0.5), RED))
            .completed_by(|scene| light_evenly(scene, true)),
    ]
}
