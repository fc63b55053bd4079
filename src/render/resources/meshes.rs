//! A scene's vertices and indices in device-local buffers, and how pipelines read them.

use std::borrow::Cow;
use std::sync::{Arc, Weak};

use ash::vk::{Format, VertexInputRate};
use bytemuck::{Pod, Zeroable, cast_slice};
use rustc_hash::FxHashMap;

use super::Uploader;
use crate::Result;
use crate::gpu::{Buffer, Device, Slice, VertexStream};
use crate::scene::Geometry;

/// What the vertex shader reads for each instance.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The three rows of the matrix from mesh space to camera-relative space.
    pub offset_from_mesh: [[f32; 4]; 3],
    /// The instance's position in the scene's order. Exact transparency breaks depth ties by rank.
    pub rank: u32,
    pub tint: [f32; 4],
    /// The offset of the instance's pose in the pose buffer, if its mesh is deformed.
    pub pose_start: u32,
}

impl Instance {
    pub fn stream(with_rank: bool, with_tint: bool) -> VertexStream {
        const VEC4: Format = Format::R32G32B32A32_SFLOAT;
        const RANK_ROWS_AND_TINT: &[(u32, Format, u32)] =
            &[(3, Format::R32_UINT, 48), (0, VEC4, 0), (1, VEC4, 16), (2, VEC4, 32), (10, VEC4, 52)];
        VertexStream {
            location: 0,
            attributes: &RANK_ROWS_AND_TINT[usize::from(!with_rank)..4 + usize::from(with_tint)],
            stride: size_of::<Self>() as u32,
            rate: VertexInputRate::INSTANCE,
        }
    }

    /// A deformed mesh's two extra streams: each vertex's offset in the deformation data, and `pose_start`.
    pub fn streams_for_deformation() -> [VertexStream; 2] {
        let (attributes, stride) = (&[(0, Format::R32_UINT, 68)], size_of::<Self>() as u32);
        [
            VertexStream {
                location: 11,
                attributes: &[(0, Format::R32_UINT, 0)],
                stride: 4,
                rate: VertexInputRate::VERTEX,
            },
            VertexStream { location: 12, attributes, stride, rate: VertexInputRate::INSTANCE },
        ]
    }
}

/// A vertex attribute. Each is a separate stream, so a pass fetches only what it reads. The value is its location.
#[derive(Clone, Copy)]
pub enum Attribute {
    Position = 4,
    Normal,
    Uv,
    SecondUv,
    Color,
    Tangent,
}

impl Attribute {
    const ALL: [Self; 6] =
        [Self::Position, Self::Normal, Self::Uv, Self::SecondUv, Self::Color, Self::Tangent];

    fn bytes(self, Geometry { vertices, attributes, .. }: &Geometry) -> &[u8] {
        match self {
            Self::Position => cast_slice(&vertices.positions),
            Self::Normal => cast_slice(&vertices.normals),
            Self::Uv => cast_slice(&vertices.uvs),
            Self::SecondUv => cast_slice(&vertices.uvs1),
            Self::Color => cast_slice(&vertices.colors),
            Self::Tangent => cast_slice(&attributes.tangents),
        }
    }

    pub fn stream(self, geometry: &Geometry) -> VertexStream {
        let (attributes, stride): (&[_], _) = match self {
            // A shader ignores what the mesh lacks, but Vulkan wants something bound.
            _ if self.bytes(geometry).is_empty() => (&[(0, Format::R32_SFLOAT, 0)], 4),
            Self::Position | Self::Normal => (&[(0, Format::R32G32B32_SFLOAT, 0)], 12),
            Self::Uv | Self::SecondUv => (&[(0, Format::R32G32_SFLOAT, 0)], 8),
            Self::Color | Self::Tangent => (&[(0, Format::R32G32B32A32_SFLOAT, 0)], 16),
        };
        VertexStream { location: self as u32, attributes, stride, rate: VertexInputRate::VERTEX }
    }
}

#[derive(Clone)]
pub struct DeviceMesh {
    /// In the order of [`Attribute`]; `None` where the mesh lacks one.
    pub streams: [Option<Slice>; 6],
    pub indices: Slice,
    /// The skinning and morph data, and the stream of each vertex's offset in it.
    pub deformation: Option<(Arc<Buffer>, Slice)>,
}

impl DeviceMesh {
    /// With `ranked`, each triangle gets a provoking vertex of its own, appended in order, whose index
    /// identifies it. This replaces `gl_PrimitiveID`, which needs the geometry shader feature.
    fn stage(
        device: &Arc<Device>,
        uploads: &mut Uploader,
        geometry: &Geometry,
        ranked: bool,
    ) -> Result<Self> {
        let mut streams = Attribute::ALL.map(|attribute| Cow::from(attribute.bytes(geometry)));
        let mut starts = Cow::from(cast_slice::<_, u8>(&geometry.attributes.deformation_starts));
        let (mut indices, count) = (Cow::from(&geometry.vertices.indices), geometry.vertices.positions.len());
        if ranked {
            let corners = geometry.attributes.topology.corners();
            for stream in streams.iter_mut().chain([&mut starts]) {
                let size = stream.len() / count;
                for &first in indices.iter().step_by(corners) {
                    stream.to_mut().extend_from_within(first as usize * size..(first as usize + 1) * size);
                }
            }
            indices
                .to_mut()
                .iter_mut()
                .step_by(corners)
                .zip(count as u32..)
                .for_each(|(first, copy)| *first = copy);
        }
        let pieces: Vec<_> =
            streams.iter().map(|stream| &stream[..]).chain([cast_slice(&indices), &starts]).collect();
        let buffer = uploads.mesh(device, &pieces, geometry.is_streamed)?;
        let mut end = 0;
        let streams = streams.map(|bytes| {
            let slice = Slice { buffer: buffer.clone(), offset: end };
            end += bytes.len() as u64;
            (!bytes.is_empty()).then_some(slice)
        });
        let starts = Slice { buffer: buffer.clone(), offset: end + size_of_val(&indices[..]) as u64 };
        let words = geometry
            .attributes
            .deformation
            .as_ref()
            .map(|it| uploads.mesh(device, &[cast_slice(&it.words)], false));
        Ok(Self {
            streams,
            indices: Slice { buffer, offset: end },
            deformation: words.transpose()?.zip(Some(starts)),
        })
    }

    /// The stream of `attribute`. The positions stand in for an attribute that the mesh lacks.
    pub fn slice(&self, attribute: Attribute) -> &Slice {
        let own = self.streams[attribute as usize - Attribute::Position as usize].as_ref();
        own.or(self.streams[0].as_ref()).expect("a mesh has positions")
    }
}

#[derive(Default)]
pub struct Meshes {
    /// The weak pointer keeps the address from being reused. The flag says that the triangles are ranked.
    by_address: FxHashMap<usize, (Weak<Geometry>, DeviceMesh, bool)>,
}

impl Meshes {
    /// Stages the `wanted` meshes that are new, and frees those that have been dropped. Each mesh comes with
    /// whether its triangles must be ranked.
    pub fn update<'a>(
        &mut self,
        device: &Arc<Device>,
        uploads: &mut Uploader,
        wanted: impl Iterator<Item = (&'a Arc<Geometry>, bool)>,
    ) -> Result<()> {
        self.by_address.retain(|_, (geometry, ..)| geometry.strong_count() > 0);
        for (geometry, ranked) in wanted {
            let address = Arc::as_ptr(geometry).addr();
            if self.by_address.get(&address).is_none_or(|&(.., is_ranked)| ranked && !is_ranked) {
                let mesh = DeviceMesh::stage(device, uploads, geometry, ranked)?;
                self.by_address.insert(address, (Arc::downgrade(geometry), mesh, ranked));
            }
        }
        Ok(())
    }

    /// `geometry` must have been wanted in the latest update.
    pub fn get(&self, geometry: &Arc<Geometry>) -> &DeviceMesh {
        &self.by_address[&Arc::as_ptr(geometry).addr()].1
    }
}
