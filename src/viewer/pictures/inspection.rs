//! Draws a layer or a split view as one image, and explains a pixel of it.

use super::view::View;
use crate::viewer::false_color::Scale;
use crate::{Explanation, Image, Renderer, Result, Scene};

/// Returns the image, and what a layer's colours stand for.
pub(super) fn draw(renderer: &mut Renderer, view: &View, in_one_frame: bool) -> Result<(Image, String)> {
    let layers = Vec::from_iter(view.layer);
    let mut side = |scene: &Scene| {
        let request = view.request(scene);
        renderer.render_request(if in_one_frame { request.in_one_frame() } else { request }, &layers)
    };
    let right =
        view.other.as_ref().map(|(scene, split)| side(scene).map(|drawn| (drawn, split))).transpose()?;
    let left = side(&view.scene)?;

    // Both sides of a layer get one scale.
    let scale = left.1.first().map(|layer| Scale::of(layer, view.scene.color_space));
    let bytes = |(picture, layers): (Image, Vec<_>)| match &scale {
        Some(scale) => scale.colors(&layers[0]).iter().flat_map(|color| color.to_array()).collect(),
        None => picture.rgba,
    };
    let (mut rgba, row): (Vec<u8>, _) = (bytes(left), 4 * view.size[0] as usize);
    if let Some((right, split)) = right {
        let split = 4 * (split * view.size[0] as f32).round() as usize;
        for (left, right) in rgba.chunks_mut(row).zip(bytes(right).chunks(row)) {
            left[split..].copy_from_slice(&right[split..]);
        }
    }
    Ok((Image { size: view.size, rgba }, scale.as_ref().map(Scale::legend).unwrap_or_default()))
}

/// `place` is in fractions of the picture's size.
pub(super) fn explain(renderer: &mut Renderer, view: &View, place: [f32; 2]) -> Result<Explanation> {
    let pixel = [0, 1].map(|axis| ((place[axis] * view.size[axis] as f32) as u32).min(view.size[axis] - 1));
    let other = view.other.as_ref().filter(|(_, split)| place[0] >= *split);
    renderer.explain_request(view.request(other.map_or(&view.scene, |(scene, _)| scene)), pixel)
}
