//! The light of a black body.

use std::sync::LazyLock;

use glam::{DMat3, DVec3};

/// Planck's second radiation constant, in nanometre kelvins.
const SECOND_CONSTANT: f64 = 1.438_777e7;

/// Wavelengths in nanometres, each with the linear sRGB that the eye sees of it.
static RESPONSES: LazyLock<Vec<(f64, DVec3)>> = LazyLock::new(|| {
    let srgb_from_xyz =
        DMat3::from_cols_array(&[3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570]);
    (38..=78)
        .map(|tens| f64::from(10 * tens))
        .map(|length| (length, srgb_from_xyz * color_matching(length)))
        .collect()
});

/// The CIE 1931 observer, as Wyman, Sloan and Shirley fitted it (2013).
fn color_matching(wavelength: f64) -> DVec3 {
    let lobe = |peak: f64, below: f64, above: f64| {
        (-0.5 * ((wavelength - peak) / if wavelength < peak { below } else { above }).powi(2)).exp()
    };
    DVec3::new(
        1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
        0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
        1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8),
    )
}

/// Planck's law as linear sRGB, in an arbitrary unit.
pub(super) fn radiance(kelvins: f64) -> DVec3 {
    let planck =
        |length: f64| (length / 500.0).powi(-5) / (SECOND_CONSTANT / (length * kelvins.max(100.0))).exp_m1();
    RESPONSES.iter().map(|&(length, response)| planck(length) * response).sum::<DVec3>().max(DVec3::ZERO)
}
