//! Where one subframe takes its samples. A picture with a `quality` of N is the mean of N subframes, as in
//! Haeberli and Akeley's accumulation buffer (1990).
//!
//! Each dimension (the pixel's x and y, the lens, the time and so on) is cut into N strata, and each subframe takes
//! one stratum of each. That is Latin hypercube sampling.

use std::f32::consts::TAU;

use glam::Vec2;

/// The fractional part of the golden ratio.
const GOLDEN: f64 = 0.618_033_988_749_895;

/// So many subframes in a row can share their occlusion and their fog.
pub const GROUP: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Subframe {
    pub index: u32,
    pub count: u32,
}

impl Subframe {
    /// A frame that is the whole picture. Its samples lie at the centres of the pixel, the lens and the shutter's time.
    pub const ONLY: Self = Self { index: 0, count: 1 };

    pub fn is_last(self) -> bool {
        self.index + 1 == self.count
    }

    /// The sample's offset from the pixel's centre, from -0.5 to 0.5.
    pub fn in_pixel(self) -> Vec2 {
        // The first subframes of the groups that share a view must cover the pixel evenly too.
        let shift = if self.count > GROUP { GROUP / 2 } else { 0 };
        Vec2::new(
            self.centred(self.index + shift),
            self.centred(self.stratum((1.0 + GOLDEN) / f64::from(GROUP))),
        )
    }

    /// The offset of the shadow maps' texel grid, from -0.5 to 0.5.
    pub fn in_shadow_texel(self) -> Vec2 {
        Vec2::from([0.754_877_666, 0.569_840_291].map(|stride| self.centred(self.stratum(stride))))
    }

    /// The offset from the picture's time, from -0.5 to 0.5 of the shutter's duration.
    pub fn in_shutter(self) -> f32 {
        self.centred(self.stratum(3_f64.sqrt()))
    }

    /// A point of the unit disc, on Vogel's spiral.
    pub fn on_lens(self) -> Vec2 {
        let ring = self.stratum(2_f64.sqrt());
        let radius = if self.count == 1 { 0.0 } else { ((ring as f32 + 0.5) / self.count as f32).sqrt() };
        radius * Vec2::from_angle(TAU * (f64::from(ring) * GOLDEN).fract() as f32)
    }

    /// A permutation of the subframes: the rank of this one in the sequence `index * stride` modulo 1.
    /// Each irrational `stride` gives another, so that the dimensions are not correlated.
    fn stratum(self, stride: f64) -> u32 {
        let place = |index: u32| (f64::from(index) * stride).fract();
        (0..self.count).filter(|&other| place(other) < place(self.index)).count() as u32
    }

    /// The middle of a stratum. Stratum 0 is the central one, so that the first subframe can stand for them all.
    fn centred(self, stratum: u32) -> f32 {
        (((stratum + self.count / 2) % self.count) as f32 + 0.5) / self.count as f32 - 0.5
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_count_covers_the_pixel_the_shutter_and_the_lens_evenly() {
        for count in [1, 2, 3, 7, 16, 100, 256] {
            let all = || (0..count).map(|index| Subframe { index, count });
            let dimensions: [fn(Subframe) -> f32; 3] =
                [|it| it.in_pixel().x, |it| it.in_pixel().y, Subframe::in_shutter];
            for dimension in dimensions {
                let mut strata: Vec<_> =
                    all().map(|it| ((dimension(it) + 0.5) * count as f32) as u32).collect();
                strata.sort();
                assert_eq!(strata, Vec::from_iter(0..count));
            }
            let centroid = all().map(Subframe::on_lens).sum::<Vec2>() / count as f32;
            assert!(centroid.length() < 1.0 / count as f32, "{count}: {centroid}");
        }
    }
}
