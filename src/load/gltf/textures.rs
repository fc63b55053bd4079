//! glTF textures: their images and samplers.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::{self, Index};
use image::ImageFormat;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::buffers::{Buffers, data_uri};
use super::document::{Document, extension, get, known};
use crate::load::references::References;
use crate::load::texture::{Encoded, Images, Recipe};
use crate::scene::{Filter, Sampling, Wrap};
use crate::{Error, Result, Texture};

pub(super) struct Textures<'a> {
    /// Each texture's place among the images. Those without an image are left out.
    places: FxHashMap<Index<json::Texture>, usize>,
    images: &'a mut Images,
}

impl<'a> Textures<'a> {
    /// Fetches the images of the `used` textures, each once.
    pub fn gather(
        buffers: &Buffers,
        used: impl Iterator<Item = Index<json::Texture>>,
        references: &mut References,
        images: &'a mut Images,
    ) -> Result<Self> {
        let (mut places, mut of_images) = (FxHashMap::default(), FxHashMap::default());
        for texture in used.collect::<BTreeSet<_>>() {
            let Some(image) = source(get(&buffers.document.textures, texture, "texture")?)? else {
                references.warn(
                    "a texture has no PNG, JPEG, WebP or KTX2 `source`, and is left out; export it as one",
                );
                continue;
            };
            let place = match of_images.entry(image) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(fetch(buffers, image, images, references)?),
            };
            places.extend(place.map(|place| (texture, place)));
        }
        Ok(Self { places, images })
    }

    pub fn place(&self, index: Index<json::Texture>) -> Option<usize> {
        self.places.get(&index).copied()
    }

    pub fn texture(&mut self, recipe: Recipe) -> Result<Texture> {
        self.images.texture(recipe)
    }
}

fn source(texture: &json::Texture) -> Result<Option<Index<json::Image>>> {
    #[derive(Deserialize)]
    struct Other {
        source: Option<Index<json::Image>>,
    }
    let [webp, basis] = ["EXT_texture_webp", "KHR_texture_basisu"].map(|name| {
        extension::<Other>(texture.extensions.as_ref().map(|all| &all.others), name)
            .map(|other| other?.source)
    });
    // The `gltf` crate's mark for a texture without a source.
    let plain = Some(texture.source).filter(|source| source.value() != u32::MAX as usize);
    Ok(plain.or(webp?).or(basis.or_else(|error| plain.map(Some).ok_or(error))?))
}

fn fetch(
    buffers: &Buffers,
    index: Index<json::Image>,
    images: &mut Images,
    references: &mut References,
) -> Result<Option<usize>> {
    let image = get(&buffers.document.images, index, "image")?;
    let bytes = match (image.buffer_view, &image.uri) {
        (Some(view), _) => buffers.shared_view(view),
        (None, Some(uri)) => match data_uri(uri) {
            Some(bytes) => bytes.map(Into::into),
            None => {
                let folder = references.folder().to_owned();
                return images.add_file(references, &folder, uri.as_bytes());
            }
        },
        (None, None) => Err(Error::input("has neither a `uri` nor a `bufferView`")),
    };
    let name = format!("image {index}");
    let claimed = image.mime_type.as_ref().and_then(|mime| ImageFormat::from_mime_type(&mime.0));
    let encoded = bytes.and_then(|bytes| Encoded::in_memory(name.clone(), bytes, claimed));
    images.add(encoded.map_err(|error| error.within(name))?).map(Some)
}

pub(super) fn sampling(document: &Document, texture: Index<json::Texture>) -> Result<Sampling> {
    use Filter::{Linear, Nearest};
    let Some(index) = get(&document.textures, texture, "texture")?.sampler else {
        return Ok(Sampling::default());
    };
    let sampler = get(&document.samplers, index, "sampler")?;
    let wrap = |mode| match mode {
        WrappingMode::ClampToEdge => Wrap::Clamp,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
        WrappingMode::Repeat => Wrap::Repeat,
    };
    let magnify = match sampler.mag_filter.map(|filter| known(filter, "magFilter")).transpose()? {
        Some(MagFilter::Nearest) => Nearest,
        Some(MagFilter::Linear) | None => Linear,
    };
    let (minify, mip) = match sampler.min_filter.map(|filter| known(filter, "minFilter")).transpose()? {
        Some(MinFilter::Nearest) => (Nearest, None),
        Some(MinFilter::Linear) => (Linear, None),
        Some(MinFilter::NearestMipmapNearest) => (Nearest, Some(Nearest)),
        Some(MinFilter::LinearMipmapNearest) => (Linear, Some(Nearest)),
        Some(MinFilter::NearestMipmapLinear) => (Nearest, Some(Linear)),
        Some(MinFilter::LinearMipmapLinear) | None => (Linear, Some(Linear)),
    };
    let wrap = [known(sampler.wrap_s, "wrapS")?, known(sampler.wrap_t, "wrapT")?].map(wrap);
    Ok(Sampling { wrap, magnify, minify, mip })
}
