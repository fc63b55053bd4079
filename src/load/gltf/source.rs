//! Reads a primitive's vertex attributes, from its accessors or from Draco data.

use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::{Attributes, get};
use super::draco;
use crate::{Error, Result};

/// Reads one value for each vertex of a primitive.
pub(super) struct Source<'a> {
    attributes: &'a Attributes,
    pub buffers: &'a Buffers<'a>,
    draco: Option<draco::Decoded<'a>>,
    count: usize,
    /// The vertices in use, where the primitive takes a few from a list that it shares with others.
    picks: Option<Vec<u32>>,
}

impl<'a> Source<'a> {
    /// Also returns the indices, all in range. `to_list` turns those of a strip, a fan or a loop into a list.
    pub fn new(
        buffers: &'a Buffers,
        attributes: &'a Attributes,
        indices: Option<Index<Accessor>>,
        draco: Option<draco::Decoded<'a>>,
        to_list: impl Fn(Vec<u32>) -> Vec<u32>,
    ) -> Result<(Self, Vec<u32>)> {
        let mut source = Self { attributes, buffers, draco, count: 0, picks: None };
        let count = source.attribute(&Semantic::Positions)?.map_or(0, |positions| positions.count);
        source.count = count;
        let mut indices = match (&source.draco, indices) {
            (Some(draco), _) => draco.indices(count)?,
            (None, Some(indices)) => to_list(Elements::read(buffers, indices)?.indices(count)?),
            (None, None) => to_list((0..count as u32).collect()),
        };
        if count > indices.len() {
            let mut picks = indices.clone();
            picks.sort_unstable();
            picks.dedup();
            indices.iter_mut().for_each(|index| *index = picks.partition_point(|pick| pick < index) as u32);
            source.picks = Some(picks);
        }
        Ok((source, indices))
    }

    /// Empty if the primitive lacks the attribute.
    pub fn read<T>(
        &self,
        semantic: Semantic,
        convert: fn(&Elements<'a>) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let read = |elements| convert(&self.for_each_vertex(elements)?);
        let values = self.attribute(&semantic).and_then(|elements| elements.map_or(Ok(Vec::new()), read));
        values.map_err(|error| error.within(semantic.to_string()))
    }

    pub fn for_each_vertex(&self, elements: Elements<'a>) -> Result<Elements<'a>> {
        if elements.count != self.count {
            return Err(Error::input(format!("has {} values for {} positions", elements.count, self.count)));
        }
        Ok(match &self.picks {
            Some(picks) => elements.picked(picks),
            None => elements,
        })
    }

    fn attribute(&self, semantic: &Semantic) -> Result<Option<Elements<'a>>> {
        let Some(&index) = self.attributes.get(&Checked::Valid(semantic.clone())) else {
            return Ok(None);
        };
        let accessor = get(&self.buffers.document.accessors, index, "accessor")?;
        let compressed = self.draco.as_ref().and_then(|draco| draco.attribute(semantic, accessor));
        compressed.unwrap_or_else(|| Elements::read(self.buffers, index)).map(Some)
    }
}
