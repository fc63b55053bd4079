//! Meshes, images and grids from the bytes of arrays, whose shapes and types `_arrays.py` has checked.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::pod_collect_to_vec;
use fogbank::binding::{Asset as Content, MeshLists, VertexColors};
use fogbank::{DensityMap, EnvironmentMap, Mesh, Splats, Texture};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes as Bytes;

use crate::work;

#[pyclass(frozen, module = "fogbank._native")]
pub struct Asset {
    /// What stands for it among a scene's keys. No other asset has the same.
    pub name: String,
    pub content: Content,
}

impl Asset {
    fn made_by(
        python: Python,
        make: impl FnOnce() -> fogbank::Result<Content> + Send + 'static,
    ) -> PyResult<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Ok(Self {
            name: format!("<array {}>", COUNT.fetch_add(1, Ordering::Relaxed)),
            content: work::run(python, make)?,
        })
    }
}

#[pymethods]
impl Asset {
    /// `lists` are the positions, the indices, the normals, both sets of UVs and the colours.
    #[staticmethod]
    fn mesh(python: Python, key: String, lists: [Bytes; 6], has_byte_colors: bool) -> PyResult<Self> {
        let [positions, indices, normals, uvs, uvs1, colors] = lists.each_ref().map(|list| &list[..]);
        let lists = MeshLists {
            positions: pod_collect_to_vec(positions),
            indices: pod_collect_to_vec(indices),
            normals: pod_collect_to_vec(normals),
            uvs: [uvs, uvs1].map(pod_collect_to_vec),
            colors: match has_byte_colors {
                true => VertexColors::Bytes(pod_collect_to_vec(colors)),
                false => VertexColors::Numbers(pod_collect_to_vec(colors)),
            },
        };
        Self::made_by(python, move || lists.build(&key).map(Content::Mesh))
    }

    /// `lists` are the positions, the scales, the rotations, the opacities, the colours and the harmonics.
    #[staticmethod]
    fn splats(python: Python, lists: [Bytes; 6]) -> PyResult<Self> {
        let [positions, scales, rotations, opacities, colors, harmonics] =
            lists.each_ref().map(|list| &list[..]);
        let splats = Splats::default()
            .with_positions(pod_collect_to_vec(positions))
            .with_scales(pod_collect_to_vec(scales))
            .with_rotations(pod_collect_to_vec(rotations))
            .with_opacities(pod_collect_to_vec(opacities))
            .with_colors(pod_collect_to_vec(colors))
            .with_harmonics(pod_collect_to_vec(harmonics));
        Self::made_by(python, move || Mesh::of_splats(&splats).map(Content::Mesh))
    }

    #[staticmethod]
    fn model(python: Python, path: PathBuf) -> PyResult<Self> {
        Self::made_by(python, move || Mesh::load(path).map(Content::Mesh))
    }

    #[staticmethod]
    fn texture(python: Python, size: [u32; 2], rgba: &[u8]) -> PyResult<Self> {
        let rgba = rgba.to_vec();
        Self::made_by(python, move || Texture::new(size, rgba).map(Content::Texture))
    }

    #[staticmethod]
    fn environment(python: Python, size: [u32; 2], rgb: &[u8]) -> PyResult<Self> {
        let rgb: Vec<[f32; 3]> = pod_collect_to_vec(rgb);
        Self::made_by(python, move || EnvironmentMap::new(size[0], size[1], rgb).map(Content::EnvironmentMap))
    }

    #[staticmethod]
    fn grid(python: Python, size: [u32; 3], cells: &[u8]) -> PyResult<Self> {
        let cells: Vec<f32> = pod_collect_to_vec(cells);
        Self::made_by(python, move || DensityMap::of_measurements(size, &cells).map(Content::DensityMap))
    }

    #[staticmethod]
    fn depths(python: Python, size: [u32; 2], depths: &[u8]) -> PyResult<Self> {
        let depths: Vec<f32> = pod_collect_to_vec(depths);
        Self::made_by(python, move || Ok(Content::Depths(size, depths.into())))
    }
}
