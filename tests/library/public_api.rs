//! The whole public API. If a change stops this file from compiling, it breaks somebody's program.
//! Where the manual documents that item, the break needs a gain for users and an upgrade step in `CHANGELOG.md`.
#![allow(clippy::type_complexity, reason = "signatures are spelled out in full")]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;

use fogbank::*;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use serde::Serialize;
use serde::de::DeserializeOwned;

type Xyz = [f32; 3];
type Size = [u32; 2];

/// Each type has each trait. All of them may cross threads.
macro_rules! traits {
    ($($type:ty),+: $($bounds:tt)+) => {
        const _: () = {
            fn has<T: Send + Sync + 'static + $($bounds)+>() {}
            $(let _ = has::<$type>;)+
        };
    };
}

/// Public fields, and for each that has one, its setter and a type that the setter takes.
macro_rules! fields {
    ($owner:ty { $($field:ident: $type:ty $(= $setter:ident($taken:ty))?),+ $(,)? }) => {
        $(const _: fn(&mut $owner) -> &mut $type = |owner| &mut owner.$field;
        $(const _: fn($owner, $taken) -> $owner = <$owner>::$setter;)?)+
    };
}

macro_rules! functions {
    ($owner:ty { $($name:ident: $signature:ty),+ $(,)? }) => {
        $(const _: $signature = <$owner>::$name;)+
    };
}

macro_rules! variants {
    ($($owner:ident: $($variant:ident)+;)+) => {
        $($(const _: $owner = $owner::$variant;)+ traits!($owner: Copy + Debug + PartialEq);)+
    };
}

traits!(Error: Clone + Debug + Display + std::error::Error);
traits!(Scene: Clone + Debug + Default);
traits!(Mesh, Object, Source, Target, Texture, DeviceInfo: Clone + Debug + PartialEq);
traits!(Material, Options, Stats, Vertices, Equation: Clone + Debug + Default + PartialEq);
traits!(Camera, Fog, FogVolume, Grid, Light: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned);
traits!(Color: Copy + Debug + PartialEq + From<[f32; 3]> + From<[f32; 4]> + Serialize + DeserializeOwned);
traits!(Blend: From<Equation>);
traits!(Equation, Grid: Copy);
traits!(Image: Clone + Debug + Eq);
traits!(ErrorKind, MaterialId: Copy + Debug + Eq + Hash);
traits!(BlendFactor, BlendOp, FogRule: Eq + Hash + Serialize + DeserializeOwned);
traits!(
    ColorSpace, Cull, FogDistance, FogMode, FogStage, LightKind, Shading, ToneMap, Transparency, VolumeShape:
    Default + Eq + Hash + Serialize + DeserializeOwned
);

variants! {
    Blend: Opaque Alpha Premultiplied Additive Subtract Multiply Screen Min Max;
    BlendFactor: Zero One SrcColor OneMinusSrcColor DstColor OneMinusDstColor SrcAlpha OneMinusSrcAlpha
        DstAlpha OneMinusDstAlpha ConstantColor OneMinusConstantColor ConstantAlpha OneMinusConstantAlpha
        SrcAlphaSaturate;
    BlendOp: Add Subtract ReverseSubtract Min Max;
    ColorSpace: Linear Gamma;
    Cull: Back Front None;
    ErrorKind: Input Output Unavailable OutOfMemory DeviceLost Window Validation Driver Interrupted;
    FogDistance: Range Depth;
    FogMode: Linear Exp Exp2 Height None;
    FogRule: Auto Classic Off;
    FogStage: Pixel Vertex VertexColor;
    LightKind: Directional Point Spot;
    Shading: Phong Unlit Pbr;
    ToneMap: None Neutral;
    Transparency: Exact Weighted Sorted Unsorted;
    VolumeShape: Sphere Box;
}
const _: fn(Equation) -> Blend = Blend::Equation;

fields!(Scene {
    color_space: ColorSpace = with_color_space(ColorSpace),
    transparency: Transparency = with_transparency(Transparency),
    samples: u32 = with_samples(u32),
    tone_map: ToneMap = with_tone_map(ToneMap),
    dither: bool = with_dither(bool),
    background: Option<Color> = with_background(Xyz),
    ambient: Color = with_ambient(Xyz),
    camera: Option<Camera> = with_camera(Camera),
    fog: Option<Fog> = with_fog(Fog),
    fog_volumes: Vec<FogVolume>,
    lights: Vec<Light>,
    objects: Vec<Object>,
    targets: Vec<Target>,
});
functions!(Scene {
    add_material: fn(&mut Scene, Material) -> MaterialId,
    material: fn(&Scene, MaterialId) -> Option<&Material>,
    material_mut: fn(&mut Scene, MaterialId) -> Option<&mut Material>,
    remove_material: fn(&mut Scene, MaterialId) -> Option<Material>,
    find_material: fn(&Scene, &str) -> Option<MaterialId>,
    check: fn(&Scene) -> Result<Vec<String>>,
    triangles: fn(&Scene) -> u64,
    bounds: fn(&Scene) -> Option<[Xyz; 2]>,
    precise_bounds: fn(&Scene) -> Option<[[f64; 3]; 2]>,
    framing_camera: fn(&Scene, f32) -> Camera,
    load: fn(PathBuf) -> Result<Scene>,
    from_toml: fn(&str, PathBuf) -> Result<Scene>,
    save: fn(&Scene, PathBuf) -> Result<()>,
});
#[cfg(feature = "schema")]
functions!(Scene { json_schema: fn() -> String, });

fields!(Camera {
    position: Xyz = with_position(glam::Vec3),
    target: Xyz = with_target(glam::Vec3),
    up: Xyz = with_up(glam::Vec3),
    fov: f32 = with_fov(f32),
    near: f32 = with_near(f32),
    far: f32 = with_far(f32),
    orthographic: Option<f32> = with_orthographic(f32),
    orbit: Xyz = with_orbit(glam::Vec3),
});

fields!(Fog {
    mode: FogMode = with_mode(FogMode),
    color: Color = with_color(Xyz),
    start: f32 = with_start(f32),
    end: f32 = with_end(f32),
    density: f32 = with_density(f32),
    height: f32 = with_height(f32),
    falloff: f32 = with_falloff(f32),
    distance: FogDistance = with_distance(FogDistance),
    stage: FogStage = with_stage(FogStage),
    scatter: f32 = with_scatter(f32),
    anisotropy: f32 = with_anisotropy(f32),
});

fields!(FogVolume {
    shape: VolumeShape = with_shape(VolumeShape),
    density: f32 = with_density(f32),
    color: Color = with_color(Xyz),
    position: Xyz = with_position(glam::Vec3),
    rotation: Xyz = with_rotation(glam::Vec3),
    scale: Xyz = with_scale(glam::Vec3),
});

fields!(Light {
    kind: LightKind = with_kind(LightKind),
    direction: Xyz = with_direction(glam::Vec3),
    position: Xyz = with_position(glam::Vec3),
    range: Option<f32> = with_range(f32),
    inner_angle: f32 = with_inner_angle(f32),
    outer_angle: f32 = with_outer_angle(f32),
    color: Color = with_color(Xyz),
    intensity: f32 = with_intensity(f32),
    specular: Option<Color> = with_specular(Xyz),
    shadows: bool = with_shadows(bool),
});

fields!(Material {
    shading: Option<Shading> = with_shading(Shading),
    color: Option<Color> = with_color([f32; 4]),
    texture: Option<Texture> = with_texture(Texture),
    ambient: Option<Color> = with_ambient(Xyz),
    specular: Option<Color> = with_specular(Xyz),
    shininess: Option<f32> = with_shininess(f32),
    emissive: Option<Color> = with_emissive(Xyz),
    metallic: Option<f32> = with_metallic(f32),
    roughness: Option<f32> = with_roughness(f32),
    blend: Option<Blend> = with_blend(Equation),
    fog: Option<FogRule> = with_fog(FogRule),
    cull: Option<Cull> = with_cull(Cull),
    depth_test: Option<bool> = with_depth_test(bool),
    depth_write: Option<bool> = with_depth_write(bool),
    alpha_cutoff: Option<f32> = with_alpha_cutoff(f32),
});

fields!(Equation {
    op: BlendOp,
    src: BlendFactor,
    dst: BlendFactor,
    alpha_op: Option<BlendOp> = with_alpha_op(BlendOp),
    alpha_src: Option<BlendFactor> = with_alpha_src(BlendFactor),
    alpha_dst: Option<BlendFactor> = with_alpha_dst(BlendFactor),
    constant: Color = with_constant([f32; 4]),
});
const _: Equation = Equation::new(BlendOp::Add, BlendFactor::One, BlendFactor::Zero);

fields!(Object {
    mesh: Mesh,
    material: Option<MaterialId> = with_material(MaterialId),
    position: Xyz = with_position(glam::Vec3),
    rotation: Xyz = with_rotation(glam::Vec3),
    scale: Xyz = with_scale(glam::Vec3),
    spin: Xyz = with_spin(glam::Vec3),
    orbit: Xyz = with_orbit(glam::Vec3),
    grid: Grid = with_grid(Grid),
});
functions!(Object { new: fn(Mesh) -> Object, });

fields!(Grid { count: [u32; 3], step: Xyz });
functions!(Grid { new: fn(glam::UVec3, glam::Vec3) -> Grid, });

fields!(Target {
    name: String,
    size: Size = with_size(glam::UVec2),
    camera: Option<Camera> = with_camera(Camera),
    background: Option<Color> = with_background(Xyz),
    samples: Option<u32> = with_samples(u32),
});
functions!(Target { new: fn(&'static str) -> Target, });

fields!(Vertices {
    positions: Vec<Xyz> = with_positions([Xyz; 3]),
    normals: Vec<Xyz> = with_normals([Xyz; 3]),
    uvs: Vec<[f32; 2]> = with_uvs([[f32; 2]; 3]),
    colors: Vec<[f32; 4]> = with_colors([[f32; 4]; 3]),
    indices: Vec<u32> = with_indices([u32; 3]),
});

functions!(Mesh {
    new: fn(Vertices) -> Result<Mesh>,
    load: fn(PathBuf) -> Result<Mesh>,
    cube: fn() -> Mesh,
    quad: fn() -> Mesh,
    sphere: fn() -> Mesh,
    teapot: fn() -> Mesh,
});

functions!(Texture {
    new: fn(Size, [u8; 4]) -> Result<Texture>,
    load: fn(PathBuf) -> Result<Texture>,
    checker: fn() -> Texture,
    wooden_crate: fn() -> Texture,
    target: fn(&str) -> Texture,
});

functions!(Color {
    srgb: fn([u8; 4]) -> Color,
    to_array: fn(Color, ColorSpace) -> [f32; 4],
});

functions!(Source {
    new: fn(PathBuf) -> Source,
    with_override: fn(Source, &'static str) -> Source,
    name: fn(&Source) -> String,
    built_in_text: fn(&str) -> Result<&'static str>,
    load: fn(&Source) -> Result<Scene>,
    load_without_pixels: fn(&Source) -> Result<Scene>,
});
const _: fn() -> Vec<(&'static str, &'static str)> = || Source::built_ins().collect();

functions!(Image {
    size: fn(&Image) -> Size,
    rgba: fn(&Image) -> &[u8],
    into_rgba: fn(Image) -> Vec<u8>,
    pixel: fn(&Image, u32, u32) -> Option<[u8; 4]>,
    save: fn(&Image, PathBuf) -> Result<()>,
    to_png: fn(&Image) -> Vec<u8>,
});

functions!(Error { kind: fn(&Error) -> ErrorKind, });
const _: fn(Result<u8>) -> std::result::Result<u8, Error> = |result| result;

fields!(Options {
    device: Option<String> = with_device(&'static str),
    validate: bool = with_validate(bool),
    fragment_memory: u64 = with_fragment_memory(u64),
    disabled_features: Vec<String> = with_disabled_features([String; 1]),
    minimum_limits: bool = with_minimum_limits(bool),
});

fields!(Stats {
    cpu_ms: f64,
    gpu_ms: f64,
    passes: Vec<(&'static str, f64)>,
    draw_calls: u64,
    instances: u64,
    triangles: u64,
    memory: u64,
    objects_created: u64,
    approximate_frames: u64,
});

fields!(DeviceInfo {
    name: String,
    kind: &'static str,
    driver: String,
    vulkan_version: String,
    usable: bool,
    lacks: Vec<String>,
});

functions!(Renderer {
    devices: fn() -> Result<Vec<DeviceInfo>>,
    new: fn(&Options) -> Result<Renderer>,
    render: fn(&mut Renderer, &Scene, Size, f64) -> Result<Image>,
    render_sequence: fn(&mut Renderer, &Scene, Size, Vec<f64>, fn(Image) -> Result<()>) -> Result<()>,
    draw: fn(&mut Renderer, &Scene, Size, f64) -> Result<()>,
    finish: fn(&mut Renderer) -> Result<()>,
    present: fn(&mut Renderer, &Scene, Size, f64) -> Result<bool>,
    present_animated: fn(&mut Renderer, &Scene, Size, f64) -> Result<bool>,
    device: fn(&Renderer) -> &DeviceInfo,
    stats: fn(&Renderer) -> &Stats,
    close: fn(Renderer) -> Result<()>,
});
const _: fn(Renderer) -> Box<dyn Send> = |renderer| Box::new(renderer);

fn _any_window<W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static>(
    window: Arc<W>,
) -> Result<Renderer> {
    Renderer::for_window(&Options::default(), window)
}

const _: fn(PathBuf, &[u8]) -> Result<()> = output::write_whole;
const _: fn(PathBuf) -> Result<()> = output::check_writable;
const _: fn() = output::stop_writing;

#[cfg(feature = "viewer")]
traits!(Viewer: Clone + Debug);
#[cfg(feature = "viewer")]
functions!(Viewer {
    new: fn(Source) -> Viewer,
    with_options: fn(Viewer, Options) -> Viewer,
    with_size: fn(Viewer, Size) -> Viewer,
    with_frames: fn(Viewer, u64) -> Viewer,
    run: fn(Viewer) -> Result<()>,
});

traits!(Emitter, Sprite, SpriteBatch: Clone + Debug + Default + PartialEq);
traits!(Sprite: Copy);
traits!(TextureStage: Clone + Debug + PartialEq);
traits!(Billboard, Filter, Handedness, PixelCenter, StageOp, Wrap: Default + Eq + Hash + Serialize + DeserializeOwned);
variants! {
    Billboard: None Screen Upright;
    Filter: Linear Nearest;
    Handedness: Right Left;
    PixelCenter: Half Integer;
    Shading: Direct3d9;
    StageOp: Modulate Modulate2x Modulate4x Add AddSigned BlendTextureAlpha;
    Wrap: Repeat Clamp Mirror Border;
}
fields!(Scene {
    handedness: Handedness = with_handedness(Handedness),
    pixel_center: PixelCenter = with_pixel_center(PixelCenter),
    emitters: Vec<Emitter>,
    sprite_batches: Vec<SpriteBatch>,
});
fields!(Light { attenuation: Option<Xyz> = with_attenuation(Xyz), falloff: Option<f32> = with_falloff(f32) });
fields!(Object { billboard: Billboard = with_billboard(Billboard), tint: Color = with_tint(Xyz) });
fields!(Vertices { uvs1: Vec<[f32; 2]> = with_uvs1([[f32; 2]; 3]) });
fields!(Material {
    stages: Vec<TextureStage> = with_stages([TextureStage; 1]),
    normal_map: Option<Texture> = with_normal_map(Texture),
    emissive_map: Option<Texture> = with_emissive_map(Texture),
    occlusion_map: Option<Texture> = with_occlusion_map(Texture),
    metallic_roughness_map: Option<Texture> = with_metallic_roughness_map(Texture),
    soft: Option<f32> = with_soft(f32),
    depth_bias: Option<f32> = with_depth_bias(f32),
});
fields!(TextureStage { texture: Texture, op: StageOp });
functions!(TextureStage { new: fn(Texture, StageOp) -> TextureStage, });
fields!(Emitter {
    material: Option<MaterialId> = with_material(MaterialId),
    count: u32 = with_count(u32),
    lifetime: f32 = with_lifetime(f32),
    position: Xyz = with_position(glam::Vec3),
    extent: Xyz = with_extent(glam::Vec3),
    velocity: Xyz = with_velocity(glam::Vec3),
    spread: f32 = with_spread(f32),
    acceleration: Xyz = with_acceleration(glam::Vec3),
    size: Vec<f32> = with_size([f32; 2]),
    color: Vec<Color> = with_color([Xyz; 2]),
    spin: f32 = with_spin(f32),
    seed: u32 = with_seed(u32),
});
fields!(Sprite {
    position: Xyz = with_position(glam::Vec3),
    size: [f32; 2] = with_size(glam::Vec2),
    angle: f32 = with_angle(f32),
    color: [f32; 4] = with_color(glam::Vec4),
    frame: u32 = with_frame(u32),
});
fields!(SpriteBatch {
    material: Option<MaterialId> = with_material(MaterialId),
    sprites: Vec<Sprite> = with_sprites(&'static [Sprite]),
});
functions!(SpriteBatch { set_sprites: fn(&mut SpriteBatch, &[Sprite]), });
functions!(Mesh { set_vertices: fn(&mut Mesh, Vertices) -> Result<()>, });
functions!(Texture {
    glow: fn() -> Texture,
    smoke: fn() -> Texture,
    set_pixels: fn(&mut Texture, Size, Vec<u8>) -> Result<()>,
    with_wrap: fn(Texture, Wrap) -> Texture,
    with_wrap: fn(Texture, [Wrap; 2]) -> Texture,
    with_filter: fn(Texture, Filter) -> Texture,
    with_mipmaps: fn(Texture, bool) -> Texture,
    with_uv: fn(Texture, u32) -> Texture,
    with_scale: fn(Texture, glam::Vec2) -> Texture,
    with_offset: fn(Texture, glam::Vec2) -> Texture,
    with_scroll: fn(Texture, glam::Vec2) -> Texture,
    with_frames: fn(Texture, glam::UVec2) -> Texture,
    with_fps: fn(Texture, f32) -> Texture,
});

#[test]
fn every_exported_name_is_listed_here() {
    let words = |text: &'static str| text.split(|letter: char| !letter.is_alphanumeric());
    let exports =
        include_str!("../../src/lib.rs").split("pub use").skip(1).map(|item| item.split(';').next().unwrap());
    let names: Vec<_> = exports.flat_map(words).filter(|word| word.starts_with(char::is_uppercase)).collect();
    assert!(names.contains(&"Renderer"));
    for name in names {
        assert!(words(include_str!("public_api.rs")).any(|word| word == name), "add `{name}`");
    }
}

#[test]
fn the_bare_library_needs_no_window_command_or_optional_reader_crates() {
    let crates = |features: &[&str]| {
        let mut tree = std::process::Command::new(env!("CARGO"));
        tree.args(["tree", "--offline", "--edges", "no-dev", "--prefix", "none"]).args(features);
        let output = tree.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let tree = String::from_utf8(output.stdout).unwrap();
        ["ash ", "winit", "egui", "clap", "basisu", "draco-core", "OpenVDB-rs"]
            .map(|name| tree.lines().any(|line| line.starts_with(name)))
    };
    assert_eq!(crates(&["--no-default-features"]), [true, false, false, false, false, false, false]);
    assert_eq!(crates(&[]), [true; 7]);
}

#[test]
fn environments_and_physical_materials() {
    use fogbank::{Environment, EnvironmentMap, Ground};

    let _: fn(&str) -> fogbank::Result<EnvironmentMap> = |path| EnvironmentMap::load(path);
    let _: fn([&str; 6]) -> fogbank::Result<EnvironmentMap> = |faces| EnvironmentMap::load_cube(faces);
    assert!(
        EnvironmentMap::studio() == EnvironmentMap::studio()
            && EnvironmentMap::studio() != EnvironmentMap::sky()
    );
    assert!(
        EnvironmentMap::new(1, 1, [[f32::NAN; 3]]).is_err() && EnvironmentMap::new(2, 1, [[1.0; 3]]).is_err()
    );
    let environment = Environment::default()
        .with_map(EnvironmentMap::new(2, 1, vec![[1.0; 3]; 2]).unwrap())
        .with_intensity(2.0)
        .with_rotation(90.0)
        .with_visible(true)
        .with_occlusion(true);
    let Environment { map: _, intensity: _, rotation: _, visible: _, occlusion: _, .. } = &environment;
    let ground @ Ground { height: _, opacity: _, .. } = Ground::default().with_height(-1.0).with_opacity(0.5);
    let mut scene = fogbank::Scene::default()
        .with_environment(environment)
        .with_ground(ground)
        .with_tone_map(fogbank::ToneMap::Aces)
        .with_exposure(2.0);
    scene.add_material(
        fogbank::Material::default()
            .with_transmission(1.0)
            .with_ior(1.3)
            .with_thickness(1.0)
            .with_attenuation_color([1.0, 0.5, 0.5])
            .with_attenuation_distance(2.0)
            .with_clearcoat(1.0)
            .with_clearcoat_roughness(0.1)
            .with_sheen_color([0.5; 3])
            .with_sheen_roughness(0.5)
            .with_iridescence(1.0)
            .with_anisotropy(0.5),
    );
    assert_eq!(scene.check().unwrap(), [""; 0]);
    assert_eq!(fogbank::Mesh::cube().variants().count(), 0);
    scene.objects.push(fogbank::Object::new(fogbank::Mesh::cube()).with_variant("red"));
    assert!(scene.check().is_err());
}

#[test]
fn shaped_fog_and_its_light() {
    use fogbank::{DensityMap, Noise};

    let _: fn(&str) -> fogbank::Result<DensityMap> = |path| DensityMap::load(path);
    assert!(DensityMap::cloud() == DensityMap::cloud() && DensityMap::new([2, 1, 1], &[1.0]).is_err());
    let map = DensityMap::new([2, 1, 1], &[0.0, 1.0]).unwrap();
    assert_eq!(map.size(), [2, 1, 1]);
    let noise @ Noise { amount: _, scale: _, wind: _, seed: _, .. } =
        Noise::default().with_amount(1.0).with_scale(2.0).with_wind([1.0, 0.0, 0.0]).with_seed(7);
    let fog = Fog::default().with_mode(FogMode::Exp).with_self_shadow(true).with_noise(noise);
    let volume = FogVolume::default().with_softness(0.5).with_noise(noise).with_density_map(map);
    let light = Light::default().with_tinted_shadows(true).with_radius(2.0);
    let _: (bool, Option<Noise>, bool, f32) =
        (fog.self_shadow, fog.noise, light.tinted_shadows, light.radius);
    let _: (f32, Option<Noise>, &Option<DensityMap>) = (volume.softness, volume.noise, &volume.density_map);
    let mut scene = Scene::default().with_fog(fog);
    (scene.fog_volumes, scene.lights) = (vec![volume], vec![light]);
    assert_eq!(scene.check().unwrap(), [""; 0]);
}

#[test]
fn layers_explanations_backdrops_and_differences() {
    type Layers = Result<(Image, Vec<LayerImage>)>;
    let _: fn(&mut Renderer, &Scene, Size, f64, &[Layer]) -> Layers = Renderer::render_layers;
    let _: fn(&mut Renderer, &Scene, Size, f64, Size) -> Result<Explanation> = Renderer::explain;
    let _: fn(&mut Renderer) = Renderer::forget_warnings;
    let _: fn(&Source, &mut AssetCache) -> Result<Scene> = Source::load_with;
    let _: fn(&str) -> Result<Image> = |path| Image::load(path);
    let _: fn(&str) -> Result<Backdrop> = |path| Backdrop::load(path, path);
    traits!(Backdrop, Calibration, Difference, Explanation, Fragment, Layer, LayerImage, Loss, LostFragment: Clone + Debug + PartialEq);
    traits!(Calibration, Explanation, Fragment, LostFragment: Serialize);
    traits!(Explanation: Display);
    traits!(AssetCache: Clone + Debug + Default);

    let _ = |layer: LayerImage| {
        let _: (Layer, Size, Option<&[f32]>, Option<&[u32]>) =
            (layer.layer(), layer.size(), layer.floats(), layer.ids());
        let _: (Vec<u8>, Vec<u8>, Result<()>) = (layer.to_npy(), layer.to_exr(), layer.save("a.npy"));
    };
    let _ = |a: Image| {
        let it: Difference = a.difference(&a).unwrap();
        let _: (u8, Size, f64, usize, Image) =
            (it.largest(), it.worst_pixel(), it.mean(), it.pixels_beyond(0), it.heat_map(0));
    };
    let _ = |Explanation { pixel, size, samples, color, fragments, lost, output, .. }| {
        let _: (Size, Size, u32, [u8; 4], Vec<Fragment>, Vec<LostFragment>, String) =
            (pixel, size, samples, color, fragments, lost, output);
    };
    let _ = |it: Fragment| {
        let _: (u32, String, Option<String>, f32, f32, [f32; 4]) =
            (it.object, it.name, it.material, it.distance, it.coverage, it.surface);
        let _: (f32, Xyz, [String; 3], [f32; 4]) =
            (it.transmittance, it.fog_light, [it.blend, it.formula, it.equation], it.result);
    };
    let _ = |it: LostFragment| {
        let _: (u32, String, Option<String>, f32, f32, [f32; 4]) =
            (it.object, it.name, it.material, it.distance, it.coverage, it.surface);
        let _: ([Loss; 4], Option<u32>, String) =
            ([it.reason, Loss::DepthTest, Loss::Cutoff, Loss::Culling], it.lost_to, it.cause);
    };

    let layers = [
        Layer::Color,
        Layer::Clear,
        Layer::Depth,
        Layer::Range,
        Layer::Transmittance,
        Layer::Normal,
        Layer::Id,
    ];
    assert_eq!(
        (layers.map(Layer::channels), "id".parse::<Layer>().unwrap()),
        ([4, 4, 1, 1, 1, 3, 1], Layer::Id)
    );
    assert!(Backdrop::new([1, 1], [0; 4], [1.0; 2]).is_err());
    let backdrop = Backdrop::new([1, 1], [0; 4], [1.0]).unwrap().with_depth_scale(2.0);
    assert_eq!((backdrop.size(), backdrop.depth_scale, backdrop.files()), ([1, 1], 2.0, None));
    let camera = Camera::default().with_intrinsics([5.0, 5.0, 0.0, 0.0]);
    let scene = Scene::default().with_backdrop(backdrop).with_camera(camera.clone());
    let _: (&Option<Backdrop>, Option<[f32; 4]>) = (&scene.backdrop, camera.intrinsics);
    let Calibration { k, world_from_camera, orthographic, size, near, far, time, .. } =
        scene.calibration([1, 1], 2.0).unwrap();
    assert_eq!(
        (k[0][0], world_from_camera[2][3], orthographic, size, near, far, time),
        (5.0, 5.0, false, [1, 1], 0.1, 1000.0, 2.0)
    );
}

#[test]
fn media_colour_maps_and_fire() {
    let fog = Fog::default().with_extinction([2.0; 3]).with_albedo([0.5; 3]).with_multiple_scattering(true);
    assert_eq!((fog.extinction, fog.albedo, fog.multiple_scattering), ([2.0; 3], Some([0.5; 3]), true));
    let volume = FogVolume::default().with_extinction([2.0; 3]).with_albedo([0.5; 3]).with_anisotropy(0.3);
    assert_eq!((volume.extinction, volume.albedo, volume.anisotropy), ([2.0; 3], Some([0.5; 3]), Some(0.3)));
    let volume = volume
        .with_placement(Placement::File)
        .with_fps(12.0)
        .with_color_map(Palette::Magma)
        .with_shaded(true);
    let _: (Placement, f32, &Option<ColorMap>, bool) =
        (volume.placement, volume.fps, &volume.color_map, volume.shaded);
    let volume = volume.with_temperature_map(DensityMap::of_measurements([1; 3], &[-1.0]).unwrap());
    let volume = volume.with_temperature(1500.0).with_glow(2.0).with_color_map(vec![[0.0; 5]]);
    let _: (Option<DensityMap>, Option<f32>, f32) = (volume.temperature_map, volume.temperature, volume.glow);

    traits!(ColorMap, Palette, Placement: Clone + Debug + PartialEq + Serialize + DeserializeOwned);
    let _ = (
        ColorMap::Palette(Palette::Viridis),
        ColorMap::Rows(Vec::new()),
        Placement::Box,
        Layer::TransmittanceRgb,
    );
    let _ = [Palette::Plasma, Palette::Inferno, Palette::Coolwarm, Palette::Bone, Palette::Grey];
    let _: [fn() -> DensityMap; 2] = [DensityMap::flames, DensityMap::smoke];
    let _: fn(&str, Option<&str>) -> Result<DensityMap> =
        |path, grid| DensityMap::load_measurements(path, grid);
    let _ = |fragment: Fragment| -> Xyz { fragment.transmittance_rgb };
}

#[test]
fn matrices_labels_and_instances() {
    let pose: Matrix =
        [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
    let object =
        Object::new(Mesh::cube()).with_matrix(pose).with_label(3).fitted_to(1.0).resting_at(-0.5, Axis::Y);
    assert_eq!((object.matrix.as_deref(), object.label), (Some(&pose), 3));
    assert_eq!(Camera::default().with_world_from_camera(pose).world_from_camera, Some(pose));
    assert_eq!(Fog::default().with_visibility(9.0).visibility, 9.0);
    let backdrop =
        Backdrop::new([1, 1], [0; 4], [1.0]).unwrap().with_fill(true).with_lit(true).with_tone_mapped(false);
    assert_eq!([backdrop.fill, backdrop.lit, backdrop.tone_mapped], [true, true, false]);
    assert_eq!([Layer::Label, Layer::Instance, Layer::Depth].map(Layer::is_mask), [true, true, false]);

    traits!(Instance: Clone + Debug + PartialEq + Serialize);
    let _: fn(&LayerImage) -> Result<Vec<u8>> = LayerImage::to_png;
    let _: fn(&Scene, &LayerImage, f64) -> Result<Vec<Instance>> = Scene::instances;
    let _ = |Instance { instance, id, label, world_from_object, bbox, pixels, .. }| {
        let _: ([u32; 4], Matrix, [u32; 4]) = ([instance, id, label, pixels], world_from_object, bbox);
    };
}

#[test]
fn animations_and_the_cameras_of_models() {
    traits!(Choice: Clone + Debug + Eq + Hash + Serialize + DeserializeOwned + From<usize> + From<&'static str>);
    let object =
        Object::new(Mesh::cube()).with_animation("Walk").with_animation_speed(2.0).with_animation_offset(1.0);
    let _: (Option<Choice>, f32, f32) = (object.animation, object.animation_speed, object.animation_offset);
    let camera = Camera::default().with_azimuth(1.0).with_elevation(2.0).with_model(3);
    assert_eq!((camera.azimuth, camera.elevation, camera.model), (Some(1.0), Some(2.0), Some(3.into())));
    let _: Vec<(Option<&str>, f32)> = object.mesh.animations().collect();
    let _: Vec<(Option<&str>, Camera)> = object.mesh.cameras().collect();
    let _: Option<[[f64; 3]; 2]> = Scene::default().bounds_at(1.0);
    let _: Result<Vec<PathBuf>> = Source::files_in("nowhere");
}

#[test]
fn embedding() {
    type Matrix = [[f32; 4]; 4];
    traits!(embed::Needs, embed::Device, embed::Image, embed::Frame: Clone + Debug + PartialEq);
    traits!(embed::Recorded: Debug);
    let _: fn(embed::Renderer) -> Box<dyn Debug + Send> = |renderer| Box::new(renderer);
    fields!(embed::Needs {
        api_version: u32,
        queue_flags: u32,
        required: &'static [&'static str],
        optional: &'static [&'static str],
    });
    fields!(embed::Device {
        get_instance_proc_addr: usize = with_get_instance_proc_addr(usize),
        instance: u64 = with_instance(u64),
        physical_device: u64 = with_physical_device(u64),
        device: u64 = with_device(u64),
        queue: u64 = with_queue(u64),
        queue_family: u32 = with_queue_family(u32),
        enabled: Vec<String> = with_enabled([&'static str; 1]),
    });
    fields!(embed::Image { image: u64, view: u64, format: i32 });
    fields!(embed::Frame {
        color: embed::Image,
        size: Size,
        samples: u32 = with_samples(u32),
        depth: Option<embed::Image> = with_depth(embed::Image),
        camera: Option<[Matrix; 2]>,
        flipped_viewport: bool = with_flipped_viewport(bool),
    });
    functions!(embed::Image { new: fn(u64, u64, i32) -> embed::Image });
    functions!(embed::Frame {
        new: fn(embed::Image, Size) -> embed::Frame,
        with_camera: fn(embed::Frame, Matrix, Matrix) -> embed::Frame,
    });
    functions!(embed::Renderer {
        new: unsafe fn(&embed::Device, &Options) -> Result<embed::Renderer>,
        record: unsafe fn(&mut embed::Renderer, u64, &Scene, f64, &embed::Frame) -> Result<embed::Recorded>,
        finished: unsafe fn(&mut embed::Renderer, embed::Recorded) -> Result<bool>,
        discard: unsafe fn(&mut embed::Renderer, embed::Recorded) -> Result<()>,
        device: fn(&embed::Renderer) -> &DeviceInfo,
        stats: fn(&embed::Renderer) -> &Stats,
    });
    assert_eq!(embed::needs().required, ["dynamicRendering", "synchronization2"]);
    assert_eq!(embed::Device::default().instance, 0);
}

#[test]
fn what_a_model_may_read_and_the_keys_that_adjust_it() {
    variants! {
        Axis: X Y Z NegativeX NegativeY NegativeZ;
        ModelLights: On Off Shadows;
    }
    fields!(Scene {
        up: Option<Axis> = with_up(Axis),
        background_tone_mapped: bool = with_background_tone_mapped(bool),
    });
    fields!(Object {
        lights: ModelLights = with_lights(ModelLights),
        point_size: f32 = with_point_size(f32)
    });
    fields!(embed::Device { debug_names: bool = with_debug_names(bool) });
    functions!(Scene { light_count: fn(&Scene) -> u64 });
    functions!(Mesh {
        without_nodes: fn(&Mesh, [&'static str; 1]) -> Result<Mesh>,
        load_with_readable_folders: fn(PathBuf, [PathBuf; 1]) -> Result<Mesh>,
    });
    functions!(Source {
        with_readable_folder: fn(Source, PathBuf) -> Source,
        confined_to: fn(Source, PathBuf) -> Source,
        named_files: fn(&Source) -> Vec<PathBuf>,
    });
    assert_eq!(Mesh::cube().nodes().collect::<Vec<&str>>(), [""; 0]);
}

#[test]
fn quality_the_lens_and_the_catalogue_picture() {
    fields!(Scene { quality: Option<u32> = with_quality(u32), bloom: f32 = with_bloom(f32) });
    fields!(Camera {
        aperture: f32 = with_aperture(f32),
        focus: Option<f32> = with_focus(f32),
        shutter: f32 = with_shutter(f32),
    });
    fields!(Ground { fade: f32 = with_fade(f32) });
    fields!(Environment {
        spin: f32 = with_spin(f32),
        background_intensity: f32 = with_background_intensity(f32),
    });
    functions!(Source { with_shadow: fn(Source) -> Source });
    functions!(Renderer { on_progress: fn(&mut Renderer, fn(u32, u32) -> std::ops::ControlFlow<()>) });
    assert!(DensityMap::cumulus() != DensityMap::cloud());
}

#[test]
fn gaussian_splats() {
    traits!(Splats: Clone + Debug + Default + PartialEq);
    fields!(Splats {
        positions: Vec<Xyz> = with_positions([Xyz; 1]),
        scales: Vec<Xyz> = with_scales([Xyz; 1]),
        rotations: Vec<[f32; 4]> = with_rotations([[f32; 4]; 1]),
        opacities: Vec<f32> = with_opacities([f32; 1]),
        colors: Vec<Xyz> = with_colors([Xyz; 1]),
        harmonics: Vec<Xyz> = with_harmonics([Xyz; 1]),
    });
    fields!(Object { antialiasing: f32 = with_antialiasing(f32) });
    functions!(Mesh { of_splats: fn(&Splats) -> Result<Mesh> });
    let mut scene = Scene::default();
    scene.objects.push(Object::new(Mesh::cherry_tree()));
    assert!(scene.splats() > 0 && scene.triangles() == 0);
}

#[test]
fn tracks_and_the_later_keys_of_emitters() {
    traits!(Track: Clone + Debug + Default + PartialEq);
    traits!(TrackValue: Clone + Debug + PartialEq + From<f32> + From<f64> + From<Xyz> + From<Color> + From<Matrix>);
    variants!(Interpolation: Linear Smooth Step; EmitterShape: Box Sphere Ring;);
    fields!(Scene { tracks: Vec<Track> });
    fields!(Track {
        key: String,
        times: Vec<f64>,
        values: Vec<TrackValue>,
        interpolation: Interpolation = with_interpolation(Interpolation),
        repeat: bool = with_repeat(bool),
    });
    fields!(Emitter {
        lifetime_spread: f32 = with_lifetime_spread(f32),
        burst: bool = with_burst(bool),
        start: Option<f32> = with_start(f32),
        end: Option<f32> = with_end(f32),
        interval: f32 = with_interval(f32),
        shape: EmitterShape = with_shape(EmitterShape),
        velocity_spread: Xyz = with_velocity_spread(Xyz),
        outward: f32 = with_outward(f32),
        drag: f32 = with_drag(f32),
        size_spread: f32 = with_size_spread(f32),
        other_color: Vec<Color> = with_other_color([Xyz; 1]),
        trail: bool = with_trail(bool),
    });
    functions!(Mesh { cylinder: fn() -> Mesh, cone: fn() -> Mesh, torus: fn() -> Mesh });
    functions!(Texture { with_mip_filter: fn(Texture, Filter) -> Texture });
    let mut scene = Scene::default();
    scene.tracks.push(Track::new("exposure").with_keyframe(2.5, 1.0));
    assert_eq!(scene.tracks_end(), Some(2.5));
}
