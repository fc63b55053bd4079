//! Assertions on pictures, which save what they saw when they fail.

use fogbank::Image;

use super::output_folder;

pub type Pixel = [u8; 4];

pub fn pixels(image: &Image) -> &[Pixel] {
    image.rgba().as_chunks().0
}

pub fn middle(image: &Image) -> [u32; 2] {
    image.size().map(|side| side / 2)
}

pub fn gap(a: Pixel, b: Pixel) -> u8 {
    (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

/// The share of the pixels that differ by more than `steps`.
pub fn share_unlike(a: &Image, b: &Image, steps: u8) -> f64 {
    assert_eq!(a.size(), b.size());
    let unlike = pixels(a).iter().zip(pixels(b)).filter(|(a, b)| gap(**a, **b) > steps);
    unlike.count() as f64 / pixels(a).len() as f64
}

#[track_caller]
pub fn assert_alike(actual: &Image, expected: &Image, steps: u8, what: &str) {
    assert_eq!(actual.size(), expected.size(), "{what}");
    assert_near(actual, pixels(expected), steps, what);
}

/// Every pixel is `expected`.
#[track_caller]
pub fn assert_even(actual: &Image, expected: Pixel, steps: u8, what: &str) {
    if pixels(actual).iter().any(|&pixel| pixel != expected && gap(pixel, expected) > steps) {
        assert_near(actual, &vec![expected; pixels(actual).len()], steps, what);
    }
}

#[track_caller]
pub fn assert_pixel(actual: &Image, [x, y]: [u32; 2], expected: Pixel, steps: u8, what: &str) {
    let mut patched = pixels(actual).to_vec();
    patched[(y * actual.size()[0] + x) as usize] = expected;
    assert_near(actual, &patched, steps, what);
}

#[track_caller]
fn assert_near(actual: &Image, expected: &[Pixel], steps: u8, what: &str) {
    if pixels(actual) == expected {
        return;
    }
    let wrong: Vec<_> =
        (0..expected.len()).filter(|&at| gap(pixels(actual)[at], expected[at]) > steps).collect();
    assert!(wrong.is_empty(), "{}", report(actual, expected, &wrong, what));
}

/// Saves both pictures and their difference, with the `wrong` pixels in red, and says where.
pub fn report(actual: &Image, expected: &[Pixel], wrong: &[usize], what: &str) -> String {
    let ([width, height], seen) = (actual.size(), pixels(actual));
    let gaps: Vec<u8> = seen.iter().zip(expected).map(|(a, b)| gap(*a, *b)).collect();
    let mut difference: Vec<Pixel> =
        gaps.iter().map(|gap| gap.saturating_mul(16)).map(|grey| [grey, grey, grey, 255]).collect();
    wrong.iter().for_each(|&at| difference[at] = [255, 0, 0, 255]);

    let test = std::thread::current().name().unwrap_or("test").replace("::", "-");
    let folder = output_folder().join("pixels").join(test);
    std::fs::create_dir_all(&folder).unwrap();
    let stem = folder.join(what.replace(|letter: char| !letter.is_alphanumeric(), "-")).display().to_string();
    for (name, picture) in [("actual", seen), ("expected", expected), ("difference", &difference)] {
        let path = format!("{stem}-{name}.png");
        image::save_buffer(path, picture.as_flattened(), width, height, image::ColorType::Rgba8).unwrap();
    }
    let worst = wrong.iter().copied().max_by_key(|&at| gaps[at]).unwrap_or_default();
    let (count, x, y) = (wrong.len(), worst as u32 % width, worst as u32 / width);
    let (seen, expected) = (seen[worst], expected[worst]);
    format!("{what}: {count} pixels are wrong; ({x}, {y}) is {seen:?}, not {expected:?}\n  see {stem}-*.png")
}
