//! Samplers, moving textures, texture stages and a material's other maps.

use fogbank::{
    Blend, Camera, Filter, Fog, Handedness, Light, Material, Mesh, Object, Options, Scene, Shading, StageOp,
    Texture, TextureStage, Wrap,
};

use crate::harness::*;
use crate::reference::{self, Reading};

fn colors(reading: Reading) -> Texture {
    reading.of([2, 2], |x, y| {
        [70 + 130 * x as u8, 200 - 110 * y as u8, 90 + 60 * (x * y) as u8, 230 - 100 * x as u8]
    })
}

/// Three by two tiles.
fn tiles(mesh: &Mesh, materials: impl IntoIterator<Item = Material>) -> Scene {
    let mut scene = stage().with_background([0.2, 0.1, 0.3]).with_fog(Fog::default().with_end(30.0));
    scene.lights.push(Light::default().with_direction([-0.5, -0.6, -1.0]).with_intensity(0.8));
    for (material, place) in materials.into_iter().zip(0_u8..) {
        let position = [f32::from(place % 3) * 1.8 - 1.8, 1.0 - f32::from(place / 3) * 2.0, 0.0];
        add(&mut scene, Object::new(mesh.clone()).with_position(position).with_scale([1.7; 3]), material);
    }
    scene
}

/// A quad whose second coordinates are turned and shifted against its first.
fn twice_mapped() -> Mesh {
    let mut triangles = reference::sheet(1);
    triangles.as_flattened_mut().iter_mut().for_each(|corner| corner.uv1 = corner.uv.perp() * 0.8 + 0.9);
    reference::mesh(triangles)
}

#[test]
fn wraps_and_filters_follow_scale_offset_and_scroll() {
    use Wrap::*;
    let wraps = [[Repeat; 2], [Clamp; 2], [Mirror; 2], [Border; 2], [Clamp, Repeat], [Mirror, Border]];
    let scene = |filter, scroll, frames| {
        let moved = Reading {
            scale: [1.7, -1.4],
            offset: [-0.45, 1.3],
            scroll,
            filter,
            frames,
            ..Reading::default()
        };
        // A flipbook has no border.
        let wraps = wraps.into_iter().filter(|wrap| frames == [1; 2] || !wrap.contains(&Border));
        let materials = wraps.map(|wrap| unlit([1.0; 3]).with_texture(colors(Reading { wrap, ..moved })));
        tiles(&Mesh::quad(), materials.map(|material| material.with_blend(Blend::Premultiplied)))
    };
    let mut cases = by_turns("linear", &scene(Filter::Linear, [0.2, -0.1], [1; 2]), &MODES, 0.7);
    cases.extend(by_turns("nearest", &scene(Filter::Nearest, [0.0; 2], [1; 2]), &MODES[..1], 0.0));
    cases.push(Case::new("a flipbook", scene(Filter::Nearest, [0.0; 2], [1, 2])));
    cases.push(Case { time: 1e7 + 0.3, ..Case::new("late", scene(Filter::Linear, [0.75, 0.0], [1; 2])) });
    check(Tolerance::LAYERED, cases);
}

#[test]
fn without_mipmaps_a_distant_texture_keeps_its_contrast() {
    let stripes = reference::texture([256, 1], |x, _| if x % 4 < 2 { [255; 4] } else { [0, 0, 0, 255] });
    on_each_driver(|renderer| {
        for (mipmaps, expected) in [(true, grey(0.5)), (false, grey(1.0))] {
            let mut scene = stage().with_camera(Camera::default().with_orthographic(1.0));
            let texture = stripes.clone().with_mipmaps(mipmaps).with_filter(Filter::Nearest);
            let aligned = texture.with_offset([1.0 / 256.0, 0.0]);
            add(&mut scene, quad([0.0; 3], [1.0; 2]), unlit([1.0; 3]).with_texture(aligned));
            assert_even(&renderer.render(&scene, [32; 2], 0.0).unwrap(), expected, 1, &format!("{mipmaps}"));
        }
    });
}

fn stage_of(op: StageOp, uv: u32) -> TextureStage {
    TextureStage::new(colors(Reading { uv, wrap: [Wrap::Mirror; 2], ..Reading::default() }), op)
}

#[test]
fn every_stage_op_works_under_every_shading() {
    use StageOp::*;
    let ops = [Modulate, Modulate2x, Modulate4x, Add, AddSigned, BlendTextureAlpha];
    let shadings = [Shading::Unlit, Shading::Phong, Shading::Direct3d9, Shading::Pbr];
    let cases = shadings.into_iter().zip([SPACES[1], SPACES[0]].repeat(2)).map(|(shading, space)| {
        let mut base = Material::default().with_shading(shading).with_texture(patchwork());
        base = base.with_color([0.6, 0.5, 0.7, 0.9]).with_specular([0.2; 3]).with_shininess(4.0);
        // The reference has no ambient light for pbr.
        base.ambient = (shading == Shading::Pbr).then(|| [0.0; 3].into());
        let scene = tiles(&twice_mapped(), ops.map(|op| base.clone().with_stages([stage_of(op, 1)])));
        Case::new(format!("{shading:?}"), scene.with_color_space(space))
    });
    check(Tolerance::LAYERED, cases);
}

#[test]
fn three_stages_apply_in_order_and_only_gamma_clamps_between_them() {
    use StageOp::*;
    let chains =
        [[Modulate4x, Modulate, AddSigned], [Add, Add, Modulate], [AddSigned, BlendTextureAlpha, Modulate2x]];
    let materials = chains.map(|[first, second, third]| {
        unlit([0.9; 3]).with_stages([stage_of(first, 0), stage_of(second, 1), stage_of(third, 0)])
    });
    let scene = tiles(&twice_mapped(), materials);
    check(Tolerance::LAYERED, by_turns("chains", &scene, &MODES[..2], 0.0));
}

#[test]
fn a_target_can_be_a_stage_or_a_glow() {
    let feed = || Texture::target("feed");
    let materials = [
        unlit([0.9, 0.5, 0.2]),
        unlit([0.8; 3]).with_stages([TextureStage::new(feed(), StageOp::Modulate)]),
        Material::default().with_color([0.2; 3]).with_emissive_map(feed()),
    ];
    let mut scene = tiles(&Mesh::quad(), materials);
    scene.targets = crate::harness::scene("target.feed = { size = [8, 6] }").targets;
    check(Tolerance::LAYERED, [Case::new("feed", scene)]);
}

fn with_every_map(shading: Shading) -> Material {
    let map = |paint: fn(u8, u8) -> [u8; 3]| {
        Reading { wrap: [Wrap::Clamp; 2], ..Reading::default() }.of([2, 2], |x, y| {
            let [red, green, blue] = paint(x as u8, y as u8);
            [red, green, blue, 255]
        })
    };
    Material::default()
        .with_shading(shading)
        .with_color([0.7, 0.6, 0.5])
        .with_ambient([if shading == Shading::Pbr { 0.0 } else { 1.0 }; 3])
        .with_texture(patchwork())
        .with_normal_map(map(|x, y| [70 + 100 * x, 190 - 110 * y, 220]))
        .with_emissive_map(map(|x, y| [80 * x, 0, 90 * y]))
        .with_occlusion_map(map(|x, y| [255 - 200 * x * y, 0, 0]))
        .with_metallic_roughness_map(map(|x, y| [0, 130 + 120 * x, 200 * y]))
        .with_stages([1, 0, 1].map(|uv| stage_of(StageOp::Modulate2x, uv)))
}

#[test]
fn every_map_at_once_fits_the_least_limits_on_a_mesh_with_no_tangents() {
    let materials = [Shading::Phong, Shading::Pbr].map(with_every_map);
    let mut scene = tiles(&twice_mapped(), [materials.clone(), materials.clone(), materials].concat());
    scene.objects[2].scale[0] *= -1.0;
    scene.objects[3].rotation = [20.0, -20.0, 100.0];
    scene.objects[4].scale[1] *= -1.0;
    let mut left = scene.clone().with_handedness(Handedness::Left);
    left.lights[0].shadows = true;
    let cases = [
        Case::new("plain", scene.clone()),
        Case::new("MSAA", scene.with_samples(4)),
        Case::new("left", left),
    ];
    check_with(&Options::default().with_minimum_limits(true), Tolerance::LAYERED, cases);
}
