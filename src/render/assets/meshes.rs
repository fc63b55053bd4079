//! Vertices and indices in device-local buffers.

use std::sync::{Arc, Weak};

use ash::vk::{self, BufferUsageFlags as Use, Format};
use bytemuck::{Pod, cast_slice};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::gpu::{Barrier, Buffer, Memory, Recorder, Slice, Usage, VertexStream};
use crate::render::host::Kind;
use crate::scene::Geometry;

/// Each is a stream of its own, so a pass fetches only what it reads. The value is its location.
#[derive(Clone, Copy)]
pub enum Attribute {
    Position = 4,
    Normal,
    Uv,
    SecondUv,
    Color,
    Tangent,
}

pub struct DeviceMesh {
    /// In the order of [`Attribute`].
    streams: [Option<Slice>; 6],
    pub indices: Slice,
}

impl DeviceMesh {
    fn upload(recorder: &mut Recorder, geometry: &Geometry) -> Result<Self> {
        let (vertices, extras) = (&geometry.vertices, &geometry.extras);
        let pieces: [&[u8]; 7] = [
            cast_slice(&vertices.positions),
            cast_slice(&vertices.normals),
            cast_slice(&vertices.uvs),
            cast_slice(&extras.second_uvs),
            cast_slice(&vertices.colors),
            cast_slice(&extras.tangents),
            cast_slice(&vertices.indices),
        ];
        let size = pieces.iter().map(|piece| piece.len() as u64).sum();
        let usage = Use::VERTEX_BUFFER | Use::INDEX_BUFFER | Use::TRANSFER_DST;
        let buffer = Buffer::new(recorder.device(), "a mesh", size, usage, Memory::Device)?;
        recorder.upload_buffer(&buffer, &pieces)?;

        let mut end = 0;
        let [streams @ .., indices] = pieces.map(|piece| {
            let slice = Slice { buffer: buffer.clone(), offset: end };
            end += piece.len() as u64;
            (!piece.is_empty()).then_some(slice)
        });
        Ok(Self { streams, indices: indices.expect("a model keeps no empty parts") })
    }

    /// Holds a copy of each of the vertices that `picked` names.
    pub fn for_one_frame(
        recorder: &mut Recorder,
        geometry: &Geometry,
        picked: &[u32],
        indices: Slice,
    ) -> Result<Self> {
        fn pick<T: Pod>(recorder: &mut Recorder, values: &[T], picked: &[u32]) -> Result<Option<Slice>> {
            let copies = picked.iter().map(|&index| values[index as usize]);
            (!values.is_empty()).then(|| recorder.write_each(picked.len(), copies)).transpose()
        }
        let (vertices, extras) = (&geometry.vertices, &geometry.extras);
        let streams = [
            pick(recorder, &vertices.positions, picked)?,
            pick(recorder, &vertices.normals, picked)?,
            pick(recorder, &vertices.uvs, picked)?,
            pick(recorder, &extras.second_uvs, picked)?,
            pick(recorder, &vertices.colors, picked)?,
            pick(recorder, &extras.tangents, picked)?,
        ];
        Ok(Self { streams, indices })
    }

    pub fn with_indices(&self, indices: Slice) -> Self {
        Self { streams: self.streams.clone(), indices }
    }

    /// Where `attribute` lies, and how to read it.
    pub fn stream(&self, attribute: Attribute) -> (&Slice, VertexStream) {
        let own = self.streams[attribute as usize - Attribute::Position as usize].as_ref();
        let (attributes, stride): (&[_], _) = match attribute {
            // A shader ignores what the mesh lacks, but Vulkan wants something bound.
            _ if own.is_none() => (&[(Format::R32_SFLOAT, 0)], 4),
            Attribute::Position | Attribute::Normal => (&[(Format::R32G32B32_SFLOAT, 0)], 12),
            Attribute::Uv | Attribute::SecondUv => (&[(Format::R32G32_SFLOAT, 0)], 8),
            Attribute::Color | Attribute::Tangent => (&[(Format::R32G32B32A32_SFLOAT, 0)], 16),
        };
        let slice = own.or(self.streams[0].as_ref()).expect("a mesh has positions");
        (
            slice,
            VertexStream {
                location: attribute as u32,
                attributes,
                stride,
                rate: vk::VertexInputRate::VERTEX,
            },
        )
    }
}

#[derive(Default)]
pub struct Meshes {
    /// The weak pointer keeps the address from being reused.
    by_address: FxHashMap<usize, (Weak<Geometry>, DeviceMesh)>,
}

impl Meshes {
    /// Uploads those that are new, and drops those that no one holds any more.
    pub fn update(&mut self, recorder: &mut Recorder, kinds: &[Kind]) -> Result<()> {
        self.by_address.retain(|_, (geometry, _)| geometry.strong_count() > 0);
        let known = self.by_address.len();
        for geometry in kinds.iter().map(|kind| &kind.part.geometry) {
            if let std::collections::hash_map::Entry::Vacant(place) =
                self.by_address.entry(Arc::as_ptr(geometry).addr())
            {
                place.insert((Arc::downgrade(geometry), DeviceMesh::upload(recorder, geometry)?));
            }
        }
        if self.by_address.len() > known {
            recorder.barrier([Barrier::buffers(Usage::CopyDestination, Usage::Geometry)]);
        }
        Ok(())
    }

    pub fn of(&self, kind: &Kind) -> &DeviceMesh {
        &self.by_address[&Arc::as_ptr(&kind.part.geometry).addr()].1
    }
}
