//! Accessors: typed lists in buffer views, interleaved, quantized or sparse.

use std::borrow::Cow;

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::{Index, buffer::View};

use super::buffers::{Buffers, slice};
use super::document::{get, known};
use crate::{Error, Result};

/// How many elements an accessor without a buffer view may always claim.
const FREE_ZEROS: usize = 1 << 16;

/// The elements of one accessor, all of which lie within `bytes`.
pub(super) struct Elements<'a> {
    bytes: Cow<'a, [u8]>,
    pub count: usize,
    stride: usize,
    format: Format,
}

#[derive(Clone, Copy)]
struct Format {
    component: ComponentType,
    /// Components in an element.
    width: usize,
    /// The stored number that stands for 1, if the accessor is normalized.
    one: Option<f32>,
}

impl Format {
    fn of(accessor: &Accessor) -> Result<Self> {
        let component = known(accessor.component_type, "componentType")?.0;
        let one = match component {
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32_767.0),
            ComponentType::U16 => Some(65_535.0),
            ComponentType::U32 | ComponentType::F32 => None,
        };
        let width = known(accessor.type_, "type")?.multiplicity();
        Ok(Self { component, width, one: one.filter(|_| accessor.normalized) })
    }

    fn size(self) -> usize {
        self.component.size() * self.width
    }
}

impl<'a> Elements<'a> {
    pub fn read(buffers: &'a Buffers, index: Index<Accessor>) -> Result<Self> {
        let accessor = get(&buffers.document.accessors, index, "accessor")?;
        let read = || {
            let (format, count) = (Format::of(accessor)?, accessor.count.0);
            let base = match accessor.buffer_view {
                Some(view) => {
                    Self::in_view(buffers, view, accessor.byte_offset.unwrap_or_default().0, count, format)?
                }
                // Zeros take no room in the file, so a few bytes could otherwise claim gigabytes.
                None if count > buffers.size().max(FREE_ZEROS) as u64 => {
                    return Err(Error::input(format!("claims {count} elements but has no buffer view")));
                }
                None => Self::packed(vec![0; count as usize * format.size()], format),
            };
            match &accessor.sparse {
                Some(sparse) => base.patched(buffers, sparse),
                None => Ok(base),
            }
        };
        read().map_err(|error| error.within(format_args!("accessor {index}")))
    }

    /// Elements that a decompressor made for `accessor`. `decode` is told how wide they are.
    #[cfg(feature = "draco")]
    pub fn decoded(accessor: &Accessor, decode: impl FnOnce(usize) -> Vec<f32>) -> Result<Self> {
        let format = Format { component: ComponentType::F32, ..Format::of(accessor)? };
        Ok(Self::packed(bytemuck::cast_slice(&decode(format.width)).to_vec(), format))
    }

    fn packed(bytes: Vec<u8>, format: Format) -> Self {
        Self { count: bytes.len() / format.size(), bytes: bytes.into(), stride: format.size(), format }
    }

    fn in_view(
        buffers: &'a Buffers,
        view: Index<View>,
        offset: u64,
        count: u64,
        format: Format,
    ) -> Result<Self> {
        let bytes = buffers.view(view)?;
        let given = buffers.document.buffer_views[view.value()].byte_stride.map(|stride| stride.0);
        let (size, stride) = (format.size(), given.filter(|&stride| stride != 0).unwrap_or(format.size()));
        if stride < size {
            return Err(Error::input(format!(
                "elements of {size} bytes do not fit a `byteStride` of {stride}"
            )));
        }
        let to_end_of = |last: u64| last.saturating_mul(stride as u64).saturating_add(size as u64);
        let bytes = slice(bytes, offset, count.checked_sub(1).map_or(0, to_end_of), "its buffer view")?;
        Ok(Self { bytes: bytes.into(), count: count as usize, stride, format })
    }

    fn patched(self, buffers: &Buffers, sparse: &Sparse) -> Result<Self> {
        let Sparse { indices, values, count, .. } = sparse;
        let index_format =
            Format { component: known(indices.component_type, "componentType")?.0, width: 1, one: None };
        let indices =
            Elements::in_view(buffers, indices.buffer_view, indices.byte_offset.0, count.0, index_format)?;
        let values =
            Elements::in_view(buffers, values.buffer_view, values.byte_offset.0, count.0, self.format)?;
        let Self { mut bytes, stride, format, count } = self;
        for (index, value) in indices.indices(count)?.into_iter().zip(values.each()) {
            bytes.to_mut()[index as usize * stride..][..format.size()]
                .copy_from_slice(&value[..format.size()]);
        }
        Ok(Self { bytes, stride, format, count })
    }

    /// Only the elements at `picks`, which are below `count`.
    pub fn picked(&self, picks: &[u32]) -> Self {
        let element = |&pick: &u32| &self.bytes[pick as usize * self.stride..][..self.format.size()];
        Self::packed(picks.iter().flat_map(element).copied().collect(), self.format)
    }

    /// The bytes from each element's start to the next one's.
    fn each(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks(self.stride)
    }

    /// Fails unless every index is below `limit`.
    pub fn indices(&self, limit: usize) -> Result<Vec<u32>> {
        let indices = match (self.format.component, self.format.width) {
            (ComponentType::U8, 1) => self.each().map(|bytes| bytes[0].into()).collect(),
            (ComponentType::U16, 1) => self.each().map(|b| u16::from_le_bytes([b[0], b[1]]).into()).collect(),
            (ComponentType::U32, 1) if self.stride == 4 => {
                self.bytes.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect()
            }
            _ => return Err(Error::input("indices must be tightly packed unsigned scalars")),
        };
        in_range(indices, limit)
    }

    /// Fails unless the elements have `N` components.
    pub fn floats<const N: usize>(&self) -> Result<Vec<[f32; N]>> {
        if self.format.width != N {
            return Err(Error::input(format!("has elements of {} components, not {N}", self.format.width)));
        }
        Ok(match self.format.component {
            ComponentType::I8 => self.convert(|bytes| i8::from_le_bytes(bytes).into()),
            ComponentType::U8 => self.convert(|bytes| u8::from_le_bytes(bytes).into()),
            ComponentType::I16 => self.convert(|bytes| i16::from_le_bytes(bytes).into()),
            ComponentType::U16 => self.convert(|bytes| u16::from_le_bytes(bytes).into()),
            ComponentType::U32 => self.convert(|bytes| u32::from_le_bytes(bytes) as f32),
            ComponentType::F32 => self.convert(f32::from_le_bytes),
        })
    }

    /// All its numbers, whatever its width.
    pub fn numbers(&self) -> Result<Vec<f32>> {
        match self.format.width {
            3 => self.floats::<3>().map(Vec::into_flattened),
            4 => self.floats::<4>().map(Vec::into_flattened),
            _ => self.floats::<1>().map(Vec::into_flattened),
        }
    }

    /// With an alpha of 1 where none is stored.
    pub fn colors(&self) -> Result<Vec<[f32; 4]>> {
        match self.format.width {
            3 => Ok(self.floats()?.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect()),
            _ => self.floats(),
        }
    }

    fn convert<const N: usize, const SIZE: usize>(
        &self,
        number: impl Fn([u8; SIZE]) -> f32,
    ) -> Vec<[f32; N]> {
        let element = |bytes: &[u8]| {
            let components = &bytes.as_chunks().0[..N];
            std::array::from_fn(|i| number(components[i]))
        };
        let mut elements: Vec<[f32; N]> = self.each().map(element).collect();
        if let Some(one) = self.format.one {
            elements.as_flattened_mut().iter_mut().for_each(|value| *value = (*value / one).max(-1.0));
        }
        elements
    }
}

/// Passes `indices` on if each is below `count`.
pub(super) fn in_range(indices: Vec<u32>, count: usize) -> Result<Vec<u32>> {
    match indices.iter().copied().max() {
        Some(index) if index as usize >= count => {
            Err(Error::input(format!("index {index} is out of range for {count} vertices")))
        }
        _ => Ok(indices),
    }
}
