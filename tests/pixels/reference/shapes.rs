//! The triangles of the built-in meshes, and of those that tests make.

use std::f64::consts::{PI, TAU};
use std::sync::{LazyLock, Mutex};

use fogbank::{Mesh, Vertices};
use glam::{DMat3, DVec2, DVec3, DVec4, dvec2, dvec3};

use super::rotation;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
    pub uv: DVec2,
    pub uv1: DVec2,
    /// How `uv` changes across a pixel and down it, for an anisotropic filter.
    pub uv_spans: [DVec2; 2],
    pub color: DVec4,
    /// `T`, where fog is computed for each vertex.
    pub clearness: f64,
    /// Where it is lit at each vertex; `color` is then the diffuse light.
    pub highlight: DVec3,
}

pub type Triangles = Vec<[Vertex; 3]>;

/// A `Mesh` does not give its vertices back, so they are remembered here.
static KNOWN: LazyLock<Mutex<Vec<(Mesh, Triangles)>>> = LazyLock::new(|| {
    Mutex::new(vec![
        (Mesh::quad(), sheet(1)),
        (Mesh::cube(), cube()),
        (Mesh::sphere(), ball(96)),
        (Mesh::teapot(), teapot()),
    ])
});

/// A mesh that both the library and the reference can draw.
pub fn mesh(triangles: Triangles) -> Mesh {
    let corners = || triangles.as_flattened().iter();
    let vertices = Vertices::default()
        .with_positions(corners().map(|at| at.position.as_vec3().to_array()).collect::<Vec<_>>())
        .with_normals(corners().map(|at| at.normal.as_vec3().to_array()).collect::<Vec<_>>())
        .with_uvs(corners().map(|at| at.uv.as_vec2().to_array()).collect::<Vec<_>>())
        .with_uvs1(corners().map(|at| at.uv1.as_vec2().to_array()).collect::<Vec<_>>())
        .with_colors(corners().map(|at| at.color.as_vec4().to_array()).collect::<Vec<_>>());
    let mesh = Mesh::new(vertices).unwrap();
    KNOWN.lock().unwrap().push((mesh.clone(), triangles));
    mesh
}

pub fn is_built_in(mesh: &Mesh) -> bool {
    [Mesh::quad(), Mesh::cube(), Mesh::sphere(), Mesh::teapot()].contains(mesh)
}

/// The triangles of `mesh` in the world, counter-clockwise from outside even when mirrored.
pub fn placed(mesh: &Mesh, matrix: DMat3, centre: DVec3) -> Triangles {
    let known = KNOWN.lock().unwrap().iter().find(|(known, _)| known == mesh).cloned();
    let (_, mut triangles) = known.expect("make the mesh with reference::mesh");
    let for_normals = matrix.inverse().transpose();
    for corners in &mut triangles {
        for corner in corners.iter_mut() {
            corner.position = centre + matrix * corner.position;
            corner.normal = for_normals * corner.normal;
        }
        if matrix.determinant() < 0.0 {
            corners.reverse();
        }
    }
    triangles
}

/// The quad, divided `cells` times each way.
pub fn sheet(cells: u32) -> Triangles {
    grid(cells, cells, |u, v| (dvec3(u - 0.5, v - 0.5, 0.0), DVec3::Z))
}

/// A sphere of diameter 1 with `slices` around it.
pub fn ball(slices: u32) -> Triangles {
    grid(slices, slices / 2, |u, v| {
        let (longitude, latitude) = ((u - 0.5) * TAU, (v - 0.5) * PI);
        let normal = DMat3::from_rotation_y(longitude) * dvec3(0.0, latitude.sin(), latitude.cos());
        (normal / 2.0, normal)
    })
}

fn cube() -> Triangles {
    let turns = [(0.0, 0.0), (0.0, 90.0), (0.0, 180.0), (0.0, 270.0), (90.0, 0.0), (270.0, 0.0)];
    let faces = turns.map(|(pitch, yaw)| {
        let turn = rotation(dvec3(pitch, yaw, 0.0));
        grid(1, 1, |u, v| (turn * dvec3(u - 0.5, v - 0.5, 0.5), turn * DVec3::Z))
    });
    faces.concat()
}

fn teapot() -> Triangles {
    let words = include_str!("../../../assets/teapot.bpt").split_whitespace();
    let numbers: Vec<f64> = words.skip(1).map(|word| word.parse().unwrap()).collect();
    // Each patch is its two degrees and 16 control points, with Z up.
    let patches = numbers.chunks(2 + 16 * 3).map(|patch| {
        let controls: Vec<DVec3> = patch[2..].chunks(3).map(DVec3::from_slice).collect();
        let point = |u, v| {
            let column = [0, 4, 8, 12].map(|row| bezier(&controls[row..], u));
            rotation(dvec3(-90.0, 0.0, 0.0)) * (bezier(&column, v) / 3.15 - DVec3::Z / 2.0)
        };
        grid(10, 10, |u, v| {
            // Just inside the patch, whose edge may be a single point.
            let (inside, step) = (v.clamp(1e-3, 1.0 - 1e-3), 1e-5);
            let across = point(u + step, inside) - point(u - step, inside);
            let along = point(u, inside + step) - point(u, inside - step);
            (point(u, v), across.cross(along).normalize())
        })
    });
    patches.flatten().collect()
}

/// De Casteljau's construction on the first four of `controls`.
fn bezier(controls: &[DVec3], t: f64) -> DVec3 {
    let [a, b, c] = [0, 1, 2].map(|first| controls[first].lerp(controls[first + 1], t));
    a.lerp(b, t).lerp(b.lerp(c, t), t)
}

/// `surface` gives the position and the normal for `u` rightward and `v` upward, from 0 to 1.
fn grid(columns: u32, rows: u32, surface: impl Fn(f64, f64) -> (DVec3, DVec3)) -> Triangles {
    let vertex = |column: u32, row: u32| {
        let (u, v) = (f64::from(column) / f64::from(columns), f64::from(row) / f64::from(rows));
        let (position, normal) = surface(u, v);
        Vertex {
            position,
            normal,
            uv: dvec2(u, 1.0 - v),
            uv1: DVec2::ZERO,
            uv_spans: [DVec2::ZERO; 2],
            color: DVec4::ONE,
            clearness: 1.0,
            highlight: DVec3::ZERO,
        }
    };
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
    let triangles = cells.flat_map(|(x, y)| {
        let [a, b, c, d] = [vertex(x, y), vertex(x + 1, y), vertex(x + 1, y + 1), vertex(x, y + 1)];
        [[a, b, c], [a, c, d]]
    });
    triangles.collect()
}
