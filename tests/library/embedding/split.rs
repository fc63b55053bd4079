//! One scene in two parts: the host draws its opaque quads, and fogbank the rest.
#![allow(clippy::undocumented_unsafe_blocks, reason = "the validation layer checks every call")]

use ash::vk::{self, Format, Handle};
use fogbank::{Camera, ColorSpace, Image, Mesh, Object, Renderer, Scene, embed};
use glam::camera::rh::{proj, view};
use glam::{Mat4, Quat, Vec3};

use super::canvas::{Canvas, Readback};
use super::host::Host;
use crate::neighbours::beyond_neighbours;

/// An opaque cube, panes and particles that cross the host's quads, and a decal in the plane of one.
const FOGBANKS_PART: &str = r#"
background = [0.1, 0.3, 0.7]
camera = { position = [0.5, 1, 5], far = 100 }
fog = { color = [0.6, 0.5, 0.4], start = 3, end = 11 }
light = [{ direction = [-1, -2, -3], color = [0.7, 0.7, 0.7] }]
[[object]]
mesh = "cube"
position = [1, -0.8, 0]
spin = [0, 90, 0]
material = { texture = "builtin:crate" }
[[object]]
mesh = "quad"
scale = [3, 2, 1]
rotation = [0, -35, 0]
material = { shading = "unlit", color = [0.1, 0.9, 0.3, 0.5] }
[[object]]
mesh = "quad"
position = [1.5, 0.6, -3]
material = { shading = "unlit", color = [0, 0, 1, 0.6] }
[[emitter]]
count = 12
position = [-1, -0.9, 1]
extent = [2, 0, 1]
size = 0.7
color = [1, 0.9, 0.8, 0.5]
material = { shading = "unlit", blend = "alpha", soft = 0.4 }
"#;

/// Position, degrees about X and Y, size and colour.
type Quad = ([f32; 3], [f32; 2], [f32; 2], [f32; 3]);
const QUADS: [Quad; 3] = [
    ([0.0, -1.0, -1.0], [-90.0, 0.0], [7.0, 8.0], [0.5, 0.2, 0.1]),
    ([-0.8, 0.0, 0.0], [0.0, 40.0], [2.0, 1.5], [0.8, 0.1, 0.6]),
    ([1.5, 0.5, -3.0], [0.0, 0.0], [2.5, 2.5], [0.9, 0.8, 0.2]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    Plain,
    /// No far plane.
    Endless,
    Parallel,
    OffCentre,
    /// As for OpenGL, with nothing done about Vulkan's Y.
    UpsideDown,
}

#[derive(Clone)]
pub struct Split {
    pub scene: Scene,
    pub lens: Lens,
}

pub struct InFlight<'a> {
    canvas: &'a Canvas<'a>,
    is_upside_down: bool,
    recorded: embed::Recorded,
    fence: vk::Fence,
    readback: Readback,
}

fn encode(light: f32) -> f32 {
    if light <= 0.0031308 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

fn decode(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

impl Split {
    pub fn new() -> Self {
        Self { scene: Scene::from_toml(FOGBANKS_PART, "").unwrap(), lens: Lens::Plain }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Scene)) -> Self {
        change(&mut self.scene);
        self
    }

    fn camera(&self, size: [u32; 2]) -> Camera {
        let camera = self.scene.camera.clone().unwrap();
        match self.lens {
            Lens::Parallel => camera.with_orthographic(4.0),
            Lens::OffCentre => {
                camera.with_intrinsics([80.0, 90.0, size[0] as f32 / 4.0 - 0.5, size[1] as f32 / 2.0 - 0.5])
            }
            _ => camera,
        }
    }

    pub fn matrices(&self, canvas: &Canvas) -> [Mat4; 2] {
        let ([width, height], Camera { position, near, far, .. }) =
            (canvas.size.map(|side| side as f32), self.camera(canvas.size));
        let (fov, aspect, reversed) = (45_f32.to_radians(), width / height, canvas.formats.reversed);
        let y_up = match self.lens {
            Lens::Endless if reversed => proj::directx::perspective_infinite_reverse(fov, aspect, near),
            Lens::Endless => proj::directx::perspective_infinite(fov, aspect, near),
            Lens::Parallel => proj::directx::orthographic(-2.0 * aspect, 2.0 * aspect, -2.0, 2.0, near, far),
            Lens::OffCentre => {
                let (across, up) = (near * width / 80.0, near * height / 180.0);
                proj::directx::frustum(-0.25 * across, 0.75 * across, -up, up, near, far)
            }
            _ if reversed => proj::directx::perspective(fov, aspect, far, near),
            _ => proj::directx::perspective(fov, aspect, near, far),
        };
        let keeps_y = canvas.formats.flipped_viewport || self.lens == Lens::UpsideDown;
        let flip = Mat4::from_scale(Vec3::new(1.0, if keeps_y { 1.0 } else { -1.0 }, 1.0));
        [view::look_at_mat4(position.into(), Vec3::ZERO, Vec3::Y), flip * y_up]
    }

    /// All of it, by `Renderer::render`.
    pub fn whole(&self, renderer: &mut Renderer, canvas: &Canvas, time: f64) -> Image {
        let mut scene =
            self.scene.clone().with_camera(self.camera(canvas.size)).with_samples(canvas.formats.samples);
        for (position, [x, y], [width, height], color) in QUADS {
            let material = scene.add_material(crate::unlit(color));
            let quad = Object::new(Mesh::quad()).with_position(position).with_rotation([x, y, 0.0]);
            scene.objects.insert(0, quad.with_scale([width, height, 1.0]).with_material(material));
        }
        renderer.render(&scene, canvas.size, time).unwrap()
    }

    pub fn start<'a>(
        &self,
        host: &Host,
        embedded: &mut embed::Renderer,
        canvas: &'a Canvas,
        time: f64,
    ) -> InFlight<'a> {
        let is_unorm = matches!(canvas.formats.color, Format::B8G8R8A8_UNORM | Format::R8G8B8A8_UNORM);
        let written = |color: [f32; 3]| {
            let light = Vec3::from(color)
                .map(|it| if self.scene.color_space == ColorSpace::Gamma { decode(it) } else { it });
            if is_unorm { light.map(encode) } else { light }.extend(1.0)
        };
        let [view, projection] = self.matrices(canvas);
        let quads = QUADS.map(|(position, [x, y], [width, height], color)| {
            let turn = Quat::from_rotation_x(x.to_radians()) * Quat::from_rotation_y(y.to_radians());
            let placed =
                Mat4::from_scale_rotation_translation(Vec3::new(width, height, 1.0), turn, position.into());
            (projection * view * placed, written(color))
        });
        let commands = host.begin();
        canvas.draw(commands, written([0.1, 0.3, 0.7]), &quads);
        let frame = canvas
            .frame()
            .with_depth(canvas.depth())
            .with_camera(view.to_cols_array_2d(), projection.to_cols_array_2d());
        let recorded = unsafe { embedded.record(commands.as_raw(), &self.scene, time, &frame) }.unwrap();
        let readback = canvas.read_back(commands);
        InFlight {
            canvas,
            is_upside_down: self.lens == Lens::UpsideDown,
            recorded,
            readback,
            fence: host.submit(commands),
        }
    }
}

impl InFlight<'_> {
    /// Its pixels, as a picture has them, and whether it was whole.
    pub fn finish(self, host: &Host, embedded: &mut embed::Renderer) -> (Vec<[u8; 4]>, bool) {
        host.wait(self.fence);
        let bytes = self.canvas.take(self.readback);
        let byte = |half: &[u8; 2]| (encode(half::f16::from_le_bytes(*half).to_f32()) * 255.0).round() as u8;
        let mut pixels: Vec<[u8; 4]> = match self.canvas.formats.color {
            Format::R16G16B16A16_SFLOAT => {
                bytes.as_chunks().0.iter().map(byte).collect::<Vec<_>>().as_chunks().0.into()
            }
            Format::B8G8R8A8_UNORM => bytes.as_chunks().0.iter().map(|&[b, g, r, a]| [r, g, b, a]).collect(),
            _ => bytes.as_chunks().0.into(),
        };
        if self.is_upside_down {
            pixels = pixels.chunks(self.canvas.size[0] as usize).rev().flatten().copied().collect();
        }
        (pixels, unsafe { embedded.finished(self.recorded) }.unwrap())
    }
}

/// The host's bytes are rounded once more than fogbank's own. Its vertices are rounded otherwise too, so
/// now and then a sample falls to the other side of an edge.
#[track_caller]
pub fn assert_alike(pixels: &[[u8; 4]], expected: &Image, what: &str) {
    const STEPS: u8 = 2;
    let width = expected.size()[0];
    let (mut at_edges, mut wrong) = (0, Vec::new());
    for ((&pixel, other), index) in pixels.iter().zip(expected.rgba().as_chunks::<4>().0).zip(0..) {
        let place = [index % width, index / width];
        if beyond_neighbours(pixel, place, |x, y| expected.pixel(x, y)) > STEPS {
            wrong.push((place, pixel, other));
        }
        at_edges += usize::from(pixel.iter().zip(other).any(|(a, b)| a.abs_diff(*b) > STEPS));
    }
    assert!(
        wrong.is_empty() && at_edges <= pixels.len() / 300,
        "{what}: {at_edges} differ; {} wrong: {:?}",
        wrong.len(),
        &wrong[..wrong.len().min(6)]
    );
}
