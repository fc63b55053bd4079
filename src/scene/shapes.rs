//! The vertices of the built-in meshes.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Vec2, Vec3};

use super::Vertices;

pub(super) fn quad() -> Vertices {
    let mut mesh = Vertices::default();
    add_square(&mut mesh, Vec3::ZERO, Vec3::Z, Vec3::Y);
    mesh
}

pub(super) fn cube() -> Vertices {
    let mut mesh = Vertices::default();
    let [x, y, z] = Vec3::AXES;
    for (normal, up) in [(x, y), (-x, y), (z, y), (-z, y), (y, -z), (-y, z)] {
        add_square(&mut mesh, normal / 2.0, normal, up);
    }
    mesh
}

fn add_square(mesh: &mut Vertices, centre: Vec3, normal: Vec3, up: Vec3) {
    let first = mesh.positions.len() as u32;
    mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    for [s, t] in [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]] {
        mesh.positions.push((centre + s * up.cross(normal) + t * up).into());
        mesh.normals.push(normal.into());
        mesh.uvs.push([0.5 + s, 0.5 - t]);
    }
}

/// The texture's middle faces +Z.
pub(super) fn sphere() -> Vertices {
    let mut mesh = Vertices::default();
    add_sheet(&mut mesh, 48, 24, |u, v| {
        // Exact zeros and a shared seam keep the surface closed.
        let (around, ring) = ((u % 1.0 - 0.5) * TAU, (v.min(1.0 - v) * PI).sin());
        let normal = Vec3::new(ring * around.sin(), -(v * PI).cos(), ring * around.cos());
        (normal / 2.0, normal, [u, 1.0 - v])
    });
    mesh
}

pub(super) fn cylinder() -> Vertices {
    let mut mesh = Vertices::default();
    add_lathe(&mut mesh, 1, |v| (Vec2::new(0.5, v - 0.5), Vec2::X));
    add_cap(&mut mesh, -1.0);
    add_cap(&mut mesh, 1.0);
    mesh
}

pub(super) fn cone() -> Vertices {
    let mut mesh = Vertices::default();
    // With a single row, the normals of the thin triangles at the tip would show as facets.
    add_lathe(&mut mesh, 12, |v| (Vec2::new(0.5 - 0.5 * v, v - 0.5), Vec2::new(1.0, 0.5).normalize()));
    add_cap(&mut mesh, -1.0);
    mesh
}

pub(super) fn torus() -> Vertices {
    let mut mesh = Vertices::default();
    add_lathe(&mut mesh, 24, |v| {
        let normal = Vec2::from_angle((v % 1.0 - 0.5) * TAU);
        (Vec2::new(0.375, 0.0) + 0.125 * normal, normal)
    });
    mesh
}

/// A surface of revolution about Y. `profile` gives a point's radius and height, and its normal in that plane.
fn add_lathe(mesh: &mut Vertices, rows: u32, profile: impl Fn(f32) -> (Vec2, Vec2)) {
    add_sheet(mesh, 48, rows, |u, v| {
        let ((point, normal), (x, z)) = (profile(v), ((u % 1.0 - 0.5) * TAU).sin_cos());
        let turned = |it: Vec2| Vec3::new(it.x * x, it.y, it.x * z);
        (turned(point), turned(normal), [u, 1.0 - v])
    });
}

/// The disc at the top of a cylinder if `side` is 1, or at its bottom if it is -1. The texture lies on it as on a cube.
fn add_cap(mesh: &mut Vertices, side: f32) {
    let first = mesh.positions.len();
    add_lathe(mesh, 1, |v| (Vec2::new(0.25 + 0.5 * side * (0.5 - v), 0.5 * side), Vec2::Y * side));
    for (uv, [x, _, z]) in mesh.uvs.iter_mut().zip(&mesh.positions).skip(first) {
        *uv = [0.5 + x, 0.5 + side * z];
    }
}

/// 32 bicubic Bézier patches, stored with Z up and 3.15 high.
pub(super) fn teapot() -> Vertices {
    let rows = include_str!("../../assets/teapot.bpt").lines();
    let points: Vec<DVec3> = rows
        .filter_map(|row| {
            let numbers: Vec<f64> = row.split_whitespace().flat_map(str::parse).collect();
            let [x, y, z] = numbers.try_into().ok()?;
            Some(DVec3::new(x, z, -y) / 3.15 - DVec3::Y / 2.0)
        })
        .collect();
    let basis = |t: f64| [(1.0 - t).powi(3), 3.0 * t * (1.0 - t).powi(2), 3.0 * t * t * (1.0 - t), t.powi(3)];
    let slope = |t: f64| {
        [-3.0 * (1.0 - t).powi(2), 3.0 * (1.0 - t) * (1.0 - 3.0 * t), 3.0 * t * (2.0 - 3.0 * t), 3.0 * t * t]
    };

    let mut mesh = Vertices::default();
    for patch in points.chunks_exact(16) {
        let blend = |down: [f64; 4], across: [f64; 4]| -> DVec3 {
            (0..16).map(|i| patch[i] * down[i / 4] * across[i % 4]).sum()
        };
        add_sheet(&mut mesh, 10, 10, |u, v| {
            // Round to exact tenths, so that neighbouring patches agree on their shared edge.
            let [s, t] = [u, v].map(|t| (f64::from(t) * 10.0).round() / 10.0);
            // A patch's edge may shrink to a point, which has no normal.
            let inside = t.clamp(1e-4, 1.0 - 1e-4);
            let normal = blend(basis(inside), slope(s)).cross(blend(slope(inside), basis(s)));
            (blend(basis(t), basis(s)).as_vec3(), normal.normalize().as_vec3(), [u, v])
        });
    }
    mesh
}

/// A grid of quads. `vertex` gives the position, normal and texture coordinates for `u` and `v`
/// from 0 to 1.
fn add_sheet(
    mesh: &mut Vertices,
    columns: u32,
    rows: u32,
    vertex: impl Fn(f32, f32) -> (Vec3, Vec3, [f32; 2]),
) {
    for row in 0..=rows {
        for column in 0..=columns {
            let here = mesh.positions.len() as u32;
            if row < rows && column < columns {
                mesh.indices.extend([0, 1, columns + 2, 0, columns + 2, columns + 1].map(|step| here + step));
            }
            let (position, normal, uv) = vertex(column as f32 / columns as f32, row as f32 / rows as f32);
            mesh.positions.push(position.into());
            mesh.normals.push(normal.into());
            mesh.uvs.push(uv);
        }
    }
}
