//! The images of one model, and the textures that are to be made from them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::size::texels;
use super::{Cost, Decoded, Encoded, Recipe};
use crate::load::file::progress;
use crate::load::numbers::at_most;
use crate::load::references::References;
use crate::scene::{Origin, Part, limits};
use crate::{Material, Result, Texture};

#[derive(Default)]
pub(in crate::load) struct Images {
    encoded: Vec<(Encoded, [u32; 2])>,
    places_of_files: FxHashMap<PathBuf, usize>,
    stand_ins: FxHashMap<Recipe, Texture>,
    texels_of_images: u64,
    texels_of_textures: u64,
}

impl Images {
    /// Reads the header. Returns the place by which a recipe names the image.
    pub fn add(&mut self, image: Encoded) -> Result<usize> {
        let size = image.size()?;
        count_texels(&mut self.texels_of_images, size)?;
        self.encoded.push((image, size));
        Ok(self.encoded.len() - 1)
    }

    /// A file that is missing, or in a foreign format, is only a warning: the model still draws.
    pub fn add_file(
        &mut self,
        references: &mut References,
        folder: &Path,
        name: &[u8],
    ) -> Result<Option<usize>> {
        let path = references.find(folder, name)?;
        if let Some(&place) = path.as_ref().ok().and_then(|path| self.places_of_files.get(path)) {
            return Ok(Some(place));
        }
        match path.and_then(|path| Ok((Encoded::in_file(&path)?, path))) {
            Ok((image, path)) => {
                let place = self.add(image)?;
                self.places_of_files.insert(path, place);
                Ok(Some(place))
            }
            Err(error) => {
                let name = String::from_utf8_lossy(name);
                references.warn(format_args!("the texture `{name}` is left out: {error}"));
                Ok(None)
            }
        }
    }

    /// A stand-in, which [`decode_into`](Self::decode_into) replaces.
    pub fn texture(&mut self, recipe: Recipe) -> Result<Texture> {
        if !self.stand_ins.contains_key(&recipe) {
            let size = self.size_of(recipe);
            count_texels(&mut self.texels_of_textures, size)?;
            self.stand_ins.insert(recipe, Decoded::stand_in().into_texture(Origin::Code));
        }
        Ok(self.stand_ins[&recipe].clone())
    }

    pub fn cost(&self) -> Cost {
        let textures = self.stand_ins.keys().map(|&recipe| Cost::of_texture(self.size_of(recipe)));
        let is_ingredient = |&place: &usize| !self.stand_ins.contains_key(&Recipe::Plain(place));
        let ingredients = (0..self.encoded.len()).filter(is_ingredient);
        textures.chain(ingredients.map(|place| Cost::of_ingredient(self.encoded[place].1))).sum()
    }

    fn size_of(&self, recipe: Recipe) -> [u32; 2] {
        let sizes = recipe.images().map(|place| self.encoded[place].1);
        sizes.fold([1, 1], |most, size| [most[0].max(size[0]), most[1].max(size[1])])
    }

    pub fn decode_into(self, parts: &mut [Part]) -> Result<()> {
        if self.stand_ins.is_empty() {
            return Ok(());
        }
        let (started, count) = (AtomicUsize::new(1), self.encoded.len());
        let decode = |(image, _): &(Encoded, _)| {
            progress(format_args!("decoding texture {} of {count}", started.fetch_add(1, Ordering::Relaxed)));
            image.decode()
        };
        let mut images: Vec<_> =
            self.encoded.par_iter().with_max_len(1).map(decode).collect::<Result<_>>()?;
        let mix = |(&recipe, stand_in): (&Recipe, _)| {
            Ok((recipe, stand_in, recipe.mix(&images, self.size_of(recipe))?))
        };
        let mixed: Vec<_> = self.stand_ins.par_iter().map(mix).collect::<Result<_>>()?;
        let mut textures = FxHashMap::default();
        for (recipe, stand_in, mixed) in mixed {
            // Only now can the plain ones take their pixels without a copy.
            let image = match recipe {
                Recipe::Plain(place) => std::mem::take(&mut images[place]),
                _ => mixed.unwrap_or_default(),
            };
            textures.insert(address(stand_in), image.into_texture(Origin::Code).content);
        }
        for texture in parts.iter_mut().flat_map(Part::materials_mut).flat_map(Material::textures_mut) {
            texture.content = textures[&address(texture)].clone();
        }
        Ok(())
    }
}

fn count_texels(sum: &mut u64, size: [u32; 2]) -> Result<()> {
    *sum += texels(size);
    at_most(*sum, limits::MODEL_TEXELS, "texels in its textures, or more")
}

fn address(texture: &Texture) -> Option<usize> {
    texture.pixels().map(|pixels| Arc::as_ptr(pixels).addr())
}
