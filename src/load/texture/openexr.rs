//! OpenEXR files as environment maps. The `image` crate reads only channels that are named exactly R, G and B.

use std::io::{Read, Seek};

use exr::block::lines::LineRef;
use exr::block::reader::{ChunksReader, Reader};
use exr::math::Vec2;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;
use half::f16;
use image::Rgb32FImage;

use super::size::check_size;
use crate::load::references::listed;
use crate::{Error, Result};

/// What renderers call the layer that holds the finished picture.
const MAIN_LAYERS: [&str; 6] = ["", "combined", "beauty", "rgba", "rgb", "color"];

/// A file whose headers have been read.
pub(super) struct OpenExr<R> {
    reader: Reader<R>,
    layer: Layer,
}

/// The channels that are read.
struct Layer {
    /// The index of its header in the file.
    part: usize,
    /// Indices among the part's channels: of red, green and blue, or of RY, Y and BY.
    channels: [usize; 3],
    is_luminance_chroma: bool,
}

impl<R: Read + Seek> OpenExr<R> {
    pub fn open(source: R) -> Result<Self> {
        let reader = exr::block::read(source, false).map_err(in_plain_words)?;
        let layer = Layer::best_of(reader.headers()).ok_or_else(|| {
            let channels = reader.headers().iter().flat_map(|header| &header.channels.list);
            Error::input(format!(
                "the EXR image has the channels {}, but needs R, G and B, or Y, without deep data",
                listed(channels.map(|channel| &channel.name))
            ))
        })?;
        let file = Self { reader, layer };
        check_size(file.size())?;
        check_size(sides(file.header().layer_size))?;
        Ok(file)
    }

    fn header(&self) -> &Header {
        &self.reader.headers()[self.layer.part]
    }

    /// That of the display window.
    pub fn size(&self) -> [u32; 2] {
        sides(self.header().shared_attributes.display_window.size)
    }

    /// The data window is cropped to the display window, and whatever it leaves uncovered is black.
    pub fn decode(self) -> Result<Rgb32FImage> {
        let ([width, height], header) = (self.size(), self.header().clone());
        let Layer { part, channels, is_luminance_chroma } = self.layer;
        let (data, display) =
            (header.own_attributes.layer_position, header.shared_attributes.display_window.position);
        let offset = [i64::from(data.0) - i64::from(display.0), i64::from(data.1) - i64::from(display.1)];
        let mut image = Rgb32FImage::new(width, height);
        let mut insert = |line: LineRef| {
            let (channel, start) = (line.location.channel, line.location.position);
            let targets: Vec<_> = (0..3).filter(|&target| channels[target] == channel).collect();
            let Ok(y) = u32::try_from(start.1 as i64 + offset[1]) else { return Ok(()) };
            if targets.is_empty() {
                return Ok(());
            }
            for (x, value) in
                (start.0 as i64 + offset[0]..).zip(floats(line, header.channels.list[channel].sample_type)?)
            {
                if let Some(pixel) = u32::try_from(x).ok().and_then(|x| image.get_pixel_mut_checked(x, y)) {
                    targets.iter().for_each(|&target| pixel[target] = value);
                }
            }
            Ok(())
        };
        self.reader
            .filter_chunks(false, |_, _, block| block.layer == part && block.level == Vec2(0, 0))
            .and_then(|chunks| {
                chunks.decompress_sequential(false, |_, block| match block.index.layer == part {
                    true => block.lines(&header.channels).try_for_each(&mut insert),
                    false => Err(exr::error::Error::Invalid("offset table".into())),
                })
            })
            .map_err(in_plain_words)?;
        if is_luminance_chroma {
            image.pixels_mut().for_each(|pixel| pixel.0 = rgb_of_luminance_chroma(pixel.0));
        }
        Ok(image)
    }
}

impl Layer {
    /// Prefers the main layer to other render passes, and colour to luminance. Among equals, it takes the first.
    fn best_of(headers: &[Header]) -> Option<Self> {
        let mut candidates = Vec::new();
        for (part, header) in headers.iter().enumerate().filter(|(_, header)| !header.deep) {
            let names: Vec<_> =
                header.channels.list.iter().map(|it| it.name.to_string().to_lowercase()).collect();
            let names: Vec<_> =
                names.iter().map(|name| name.rsplit_once('.').unwrap_or(("", name))).collect();
            let mut layers = std::collections::BTreeMap::<_, Vec<_>>::new();
            for (index, &(layer, channel)) in names.iter().enumerate() {
                layers.entry(layer).or_default().push((channel, index));
            }
            let part_name = header.own_attributes.layer_name.as_ref().map(|it| it.to_string().to_lowercase());
            let part_name = part_name.unwrap_or_default();
            let is_only_layer = headers.len() == 1 && layers.len() == 1;
            for (name, mut channels) in layers {
                channels.retain(|(channel, _)| !matches!(*channel, "a" | "alpha"));
                // A multi-part file names its layers in their headers, and not in their channels.
                let full_name = if name.is_empty() { &part_name } else { name };
                let is_main = full_name.rsplit('.').next().is_some_and(|last| MAIN_LAYERS.contains(&last));
                if let Some(layer) = Self::of_channels(part, &channels, is_only_layer) {
                    let is_grey = layer.channels[0] == layer.channels[1];
                    candidates.push(([!is_main && !name.is_empty(), is_grey, !is_main], layer));
                }
            }
        }
        candidates.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, layer)| layer)
    }

    /// `channels` are the names and indices of one layer's. The file's only channel is grey, whatever its name.
    fn of_channels(part: usize, channels: &[(&str, usize)], is_only_layer: bool) -> Option<Self> {
        let index = |name| channels.iter().find(|(channel, _)| *channel == name).map(|&(_, index)| index);
        let all = |[a, b, c]: [_; 3]| Some([index(a)?, index(b)?, index(c)?]);
        let (rgb, chroma) = (all(["r", "g", "b"]).or(all(["red", "green", "blue"])), all(["ry", "y", "by"]));
        let grey = match channels {
            [(_, only)] if is_only_layer => Some(*only),
            // Beside an X, Y is a component of a vector.
            _ => index("y").filter(|_| index("x").is_none()),
        };
        let channels = rgb.or(chroma).or(grey.map(|index| [index; 3]))?;
        Some(Self { part, channels, is_luminance_chroma: rgb.is_none() && chroma.is_some() })
    }
}

fn sides(Vec2(width, height): Vec2<usize>) -> [u32; 2] {
    [width, height].map(|side| side.try_into().unwrap_or(u32::MAX))
}

fn floats(line: LineRef, kind: SampleType) -> exr::error::Result<Vec<f32>> {
    match kind {
        SampleType::F16 => line.read_samples::<f16>().map(|sample| sample.map(f32::from)).collect(),
        SampleType::F32 => line.read_samples::<f32>().collect(),
        SampleType::U32 => line.read_samples::<u32>().map(|sample| sample.map(|it| it as f32)).collect(),
    }
}

/// RY is (R - Y) / Y and BY is (B - Y) / Y, where Y is the luminance of Rec. 709.
fn rgb_of_luminance_chroma([ry, luminance, by]: [f32; 3]) -> [f32; 3] {
    let [red, blue] = [ry, by].map(|chroma| (chroma + 1.0) * luminance);
    [red, (luminance - 0.2126 * red - 0.0722 * blue) / 0.7152, blue]
}

fn in_plain_words(error: exr::error::Error) -> Error {
    Error::input(match error {
        exr::error::Error::NotSupported(feature) => format!(
            "the EXR image uses a feature that is not read ({feature}); convert it with OpenImageIO: \
             `oiiotool in.exr --compression zip -o out.exr`"
        ),
        _ => format!("the EXR image is truncated or damaged ({error})"),
    })
}
