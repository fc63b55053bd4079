//! The Fresnel term of `KHR_materials_iridescence`.
//!
//! The two interfaces and the colour matching functions are the specification's. It sums two orders of
//! interference in Fourier space, whereas this sums Airy's exact reflectance over the spectrum.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use glam::{DMat3, DVec3};

use super::microfacets::schlick;

const FILM_IOR: f64 = 1.3;
const THICKNESS_NM: f64 = 400.0;

/// Wavelengths in nanometres, evenly spaced in frequency, each with its weight in linear sRGB.
static SPECTRUM: LazyLock<Vec<(f64, DVec3)>> = LazyLock::new(|| {
    let rgb_from_xyz = DMat3::from_cols_array_2d(&[
        [3.2406, -1.5372, -0.4986],
        [-0.9689, 1.8758, 0.0415],
        [0.0557, -0.2040, 1.0570],
    ])
    .transpose();
    let wavelengths =
        (130..270).step_by(2).map(|waves_per_100_microns| 1e5 / f64::from(waves_per_100_microns));
    let total: DVec3 = wavelengths.clone().map(color_matching).sum();
    wavelengths.map(|wavelength| (wavelength, rgb_from_xyz * (color_matching(wavelength) / total))).collect()
});

/// The reflectance of the film over a base whose own reflectance at normal incidence is `base_f0`.
pub fn reflectance(base_f0: DVec3, cos: f64) -> DVec3 {
    let cos_inside = (1.0 - (1.0 - cos * cos) / (FILM_IOR * FILM_IOR)).sqrt();
    let path_difference = 2.0 * FILM_IOR * THICKNESS_NM * cos_inside;
    // An amplitude is negative where the light is reflected by a denser medium.
    let amplitude = |from: f64, into: f64, cos: f64| {
        schlick(((from - into) / (from + into)).powi(2), cos).sqrt().copysign(from - into)
    };
    let top = amplitude(1.0, FILM_IOR, cos);
    let channel = |channel: usize| {
        let root = base_f0[channel].min(0.9999).sqrt();
        let bottom = amplitude(FILM_IOR, (1.0 + root) / (1.0 - root), cos_inside);
        let (sum, product) = (top * top + bottom * bottom, top * bottom);
        // The specification keeps the incoherent part white, and converts only the fringes from XYZ.
        let incoherent = (sum - 2.0 * product * product) / (1.0 - product * product);
        let fringes = SPECTRUM.iter().map(|(wavelength, weight)| {
            let cross = 2.0 * product * (TAU * path_difference / wavelength).cos();
            weight[channel] * ((sum + cross) / (1.0 + product * product + cross) - incoherent)
        });
        (incoherent + fringes.sum::<f64>()).max(0.0)
    };
    DVec3::from([0, 1, 2].map(channel))
}

/// The CIE colour matching functions as Gaussians in frequency (Belcour and Barla 2017), up to a factor for each.
fn color_matching(wavelength: f64) -> DVec3 {
    let waves_per_metre = 1e9 / wavelength;
    let lobe = |height: f64, peak: f64, spread: f64| {
        height * (-(waves_per_metre - peak).powi(2) / (4.0 * spread)).exp()
    };
    DVec3::new(
        lobe(5.4856, 1.6810e6, 4.3278e9) + lobe(0.97470, 2.2399e6, 4.5282e9),
        lobe(1.0, 1.7953e6, 9.3046e9),
        lobe(1.0, 2.2084e6, 6.6121e9),
    )
}
