//! Bounds the pixels that two pictures may disagree on because an edge fell the other way.

/// By how many steps `pixel` lies outside the values of the nine pixels around `[x, y]`.
pub fn beyond_neighbours(
    pixel: [u8; 4],
    [x, y]: [u32; 2],
    picture: impl Fn(u32, u32) -> Option<[u8; 4]>,
) -> u8 {
    let places = (0..9).map(|at| ((x + at % 3).wrapping_sub(1), (y + at / 3).wrapping_sub(1)));
    let around: Vec<_> = places.filter_map(|(x, y)| picture(x, y)).collect();
    let beyond = |channel: usize| {
        let values = || around.iter().map(|neighbour| neighbour[channel]);
        pixel[channel].abs_diff(pixel[channel].clamp(values().min().unwrap(), values().max().unwrap()))
    };
    (0..4).map(beyond).max().unwrap()
}
