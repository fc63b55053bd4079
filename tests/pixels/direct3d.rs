//! Every row of the tables in `tests/data`, which Direct3D 9 drew.

use std::collections::HashMap;

use fogbank::{
    Blend, BlendFactor, BlendOp, Camera, ColorSpace, Equation, FogRule, Material, Scene, Transparency,
};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::harness::*;

#[derive(Debug)]
struct Row(HashMap<&'static str, &'static str>);

fn rows(csv: &'static str, count: usize) -> Vec<Row> {
    let (header, body) = csv.split_once('\n').unwrap();
    let row = |line: &'static str| Row(header.trim().split(',').zip(line.split(',')).collect());
    let rows: Vec<_> = body.lines().map(row).collect();
    assert_eq!(rows.len(), count);
    rows
}

impl Row {
    fn number(&self, column: &str) -> f32 {
        self.0[column].parse().unwrap()
    }

    /// Read as a scene file reads it, so that Direct3D's names are tested too.
    fn named<T: DeserializeOwned>(&self, column: &str) -> T {
        T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(self.0[column])).unwrap()
    }

    fn bytes(&self, prefix: &str) -> [u8; 4] {
        let byte =
            |channel| self.0.get(&*format!("{prefix}_{channel}")).map_or(255, |text| text.parse().unwrap());
        ['r', 'g', 'b', 'a'].map(byte)
    }

    fn color(&self, prefix: &str) -> [f32; 4] {
        self.bytes(prefix).map(|byte| f32::from(byte) / 255.0)
    }

    fn blended(&self) -> Material {
        let equation = Equation::new(self.named("op"), self.named("src_factor"), self.named("dst_factor"));
        unlit(self.color("src")).with_blend(equation.with_constant(self.color("const")))
    }

    /// Puts the row's destination in the target, alpha included.
    fn destination(&self) -> Material {
        unlit(self.color("dst")).with_blend(Equation::default()).with_fog(FogRule::Off)
    }

    #[track_caller]
    fn assert_drawn(&self, [red, green, blue, _]: [u8; 4], alpha: u8) {
        let (drawn, expected) = ([red, green, blue, alpha], self.bytes("out"));
        assert!(
            (0..4).all(|at| drawn[at].abs_diff(expected[at]) <= 2),
            "{drawn:?} is not {expected:?}: {self:?}"
        );
    }
}

/// Turns the target's alpha into a grey, since the picture itself is opaque.
fn alpha_as_grey() -> Material {
    let equation = Equation::new(BlendOp::Add, BlendFactor::DstAlpha, BlendFactor::Zero);
    unlit([1.0; 3]).with_blend(equation).with_fog(FogRule::Off)
}

/// One picture holds all rows, each as two pixels: its colour, and below that its alpha.
fn blend_table(transparency: Transparency) {
    const COLUMNS: u32 = 65;
    let (rows, size) = (rows(include_str!("../data/d3d9-blend.csv"), 1690), [COLUMNS, 52]);
    let cell = |index: usize| (index as u32 % COLUMNS, index as u32 / COLUMNS * 2);
    let camera = Camera::default().with_orthographic(size[1] as f32);
    let mut scene =
        stage().with_camera(camera).with_color_space(ColorSpace::Gamma).with_transparency(transparency);
    for (index, row) in rows.iter().enumerate() {
        let (column, line) = cell(index);
        let (x, y) = (column as f32 + 0.5 - size[0] as f32 / 2.0, size[1] as f32 / 2.0 - 1.0 - line as f32);
        add(&mut scene, quad([x, y, 0.0], [1.0, 2.0]), row.destination());
        add(&mut scene, quad([x, y, 1.0], [1.0, 2.0]), row.blended());
        add(&mut scene, quad([x, y - 0.5, 2.0], [1.0, 1.0]), alpha_as_grey());
    }
    on_each_driver(|renderer| {
        let image = renderer.render(&scene, size, 0.0).unwrap();
        for (index, row) in rows.iter().enumerate() {
            let (x, y) = cell(index);
            row.assert_drawn(image.pixel(x, y).unwrap(), image.pixel(x, y + 1).unwrap()[0]);
        }
    });
}

#[test]
fn fixed_function_blending_matches_every_row() {
    blend_table(Transparency::Unsorted);
}

#[test]
fn exact_blending_matches_every_row() {
    blend_table(Transparency::Exact);
}

/// With this many pixels to a unit at depth 1, every row's point is the centre of a pixel.
const PIXELS_TO_A_UNIT: f32 = 32.0;
const SIDE: u32 = 65;

/// The row's fog, and small quads one behind the other, the one at `1.0` on the row's point.
/// Returns the pixel where they are.
fn fogged(row: &Row, layers: &[(f32, Material)], transparency: Transparency) -> (Scene, [u32; 2]) {
    let fog = fogbank::Fog::default()
        .with_mode(row.named("mode"))
        .with_stage(row.named("stage"))
        .with_distance(row.named("distance"))
        .with_start(row.number("start"))
        .with_end(row.number("end"))
        .with_density(row.number("density"))
        .with_color(row.color("fog"));
    let fov = 2.0 * (SIDE as f32 / 2.0 / PIXELS_TO_A_UNIT).atan().to_degrees();
    let camera = Camera::default().with_position([0.0; 3]).with_target([0.0, 0.0, -1.0]).with_fov(fov);
    let mut scene = stage().with_camera(camera).with_fog(fog).with_color_space(ColorSpace::Gamma);
    let [x, y, z] = ["x", "y", "z"].map(|axis| row.number(axis));
    for (far, material) in layers {
        add(
            &mut scene,
            quad([x * far, y * far, -z * far], [z * far / PIXELS_TO_A_UNIT; 2]),
            material.clone(),
        );
    }
    let pixel = [x / z, -y / z].map(|slope| (SIDE as f32 / 2.0 + slope * PIXELS_TO_A_UNIT) as u32);
    (scene.with_transparency(transparency), pixel)
}

#[test]
fn fog_alone_and_with_blending_matches_every_row() {
    let fog_rows = rows(include_str!("../data/d3d9-fog.csv"), 147);
    let blend_rows = rows(include_str!("../data/d3d9-fog-blend.csv"), 40);
    on_each_driver(|renderer| {
        for (transparency, replace) in
            [(Transparency::Sorted, Blend::Opaque), (Transparency::Exact, Blend::Alpha)]
        {
            let mut drawn = |row, layers: &[_]| {
                let (scene, [x, y]) = fogged(row, layers, transparency);
                renderer.render(&scene, [SIDE; 2], 0.0).unwrap().pixel(x, y).unwrap()
            };
            for row in &fog_rows {
                let pixel = drawn(row, &[(1.0, unlit(row.color("color")).with_blend(replace))]);
                row.assert_drawn(pixel, pixel[3]);
            }
            for row in &blend_rows {
                let layers = [(1.2, row.destination()), (1.0, row.blended()), (0.8, alpha_as_grey())];
                row.assert_drawn(drawn(row, &layers[..2]), drawn(row, &layers)[0]);
            }
        }
    });
}
