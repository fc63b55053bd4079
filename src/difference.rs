//! How two pictures differ.

use glam::Vec3;

use crate::{Error, Image, Result};

/// For each pixel of two pictures, the most that one of its four bytes differs. Two pixels that are both
/// wholly clear are equal.
#[derive(Clone, PartialEq, Eq)]
pub struct Difference {
    size: [u32; 2],
    steps: Vec<u8>,
    /// Of the first picture.
    greys: Vec<u8>,
}

impl Image {
    /// Fails if the two differ in size.
    pub fn difference(&self, other: &Self) -> Result<Difference> {
        if self.size != other.size {
            let ([width, height], [other_width, other_height]) = (self.size, other.size);
            return Err(Error::input(format!(
                "a picture of {width}x{height} cannot be compared with one of {other_width}x{other_height}"
            )));
        }
        let [ours, theirs] = [self, other].map(|image| image.rgba.as_chunks::<4>().0);
        let steps = ours.iter().zip(theirs).map(|(a, b)| match (a[3], b[3]) {
            (0, 0) => 0,
            _ => (0..4).map(|channel| a[channel].abs_diff(b[channel])).fold(0, u8::max),
        });
        let grey = |pixel: &[u8; 4]| {
            let [r, g, b, a] = pixel.map(u32::from);
            ((r + 2 * g + b) * a / (4 * 255)) as u8
        };
        Ok(Difference { size: self.size, steps: steps.collect(), greys: ours.iter().map(grey).collect() })
    }
}

impl Difference {
    /// Of any pixel, from 0 to 255.
    pub fn largest(&self) -> u8 {
        self.steps.iter().copied().fold(0, u8::max)
    }

    /// The first pixel that differs most, as `[x, y]` from the top left.
    pub fn worst_pixel(&self) -> [u32; 2] {
        let largest = self.largest();
        let index = self.steps.iter().position(|&steps| steps == largest).unwrap_or(0) as u32;
        [index % self.size[0], index / self.size[0]]
    }

    /// Over all pixels, from 0 to 255.
    pub fn mean(&self) -> f64 {
        self.steps.iter().map(|&steps| u64::from(steps)).sum::<u64>() as f64 / self.steps.len() as f64
    }

    /// How many pixels differ by more than `tolerance`.
    pub fn pixels_beyond(&self, tolerance: u8) -> usize {
        self.steps.iter().filter(|&&steps| steps > tolerance).count()
    }

    /// The first picture in dark grey, under the pixels that differ by more than `tolerance`. Those go from blue
    /// for 1, through red for 16, to yellow for 255.
    pub fn heat_map(&self, tolerance: u8) -> Image {
        const STOPS: [Vec3; 3] =
            [Vec3::new(50.0, 90.0, 255.0), Vec3::new(255.0, 40.0, 40.0), Vec3::new(255.0, 255.0, 80.0)];
        let heat: [[u8; 4]; 256] = std::array::from_fn(|steps| {
            let along = (steps.max(1) as f32).log2() / 4.0;
            let color = STOPS[along as usize].lerp(STOPS[along as usize + 1], along.fract());
            color.extend(255.0).to_array().map(|channel| channel.round() as u8)
        });
        let pixels = self.steps.iter().zip(&self.greys).flat_map(|(&steps, &grey)| match steps > tolerance {
            true => heat[usize::from(steps)],
            false => [grey / 4, grey / 4, grey / 4, 255],
        });
        Image { size: self.size, rgba: pixels.collect() }
    }
}

impl std::fmt::Debug for Difference {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Difference(largest {}, mean {})", self.largest(), self.mean())
    }
}
