//! Clicking a pixel, showing a layer, and splitting the view.

use image::RgbImage;

use crate::{SIZE, picture, with_still_scene};

// Places in the panel, in pixels.
const PICTURE_TAB: [u32; 2] = [249, 109];
const ID_LAYER: [u32; 2] = [167, 189];
const NO_LAYER: [u32; 2] = [124, 147];
const WITHOUT_FOG: [u32; 2] = [185, 213];

#[test]
fn a_click_shows_the_pixels_swatches_and_escape_closes_them() {
    with_still_scene(|_, viewer| {
        let plain = viewer.wait_to_show("still.toml");
        let on_sphere = *plain.get_pixel(440, 250);
        viewer.click([440, 250]);
        // The window lies on the left, where the picture has only its background.
        viewer.wait_for_picture("a swatch of the pixel", |shot| {
            let swatch = |x, _, pixel| x < 60 && pixel == on_sphere.0;
            picture::extent(shot, swatch).is_some_and(|[left, _, right, _]| right - left > 15)
        });
        viewer.press("Escape");
        viewer.wait_for_picture("the scene alone", |shot| *shot == plain);
    });
}

#[test]
fn the_view_is_split_between_fog_and_none_and_shows_a_layer() {
    with_still_scene(|desktop, viewer| {
        let (foggy, clear) =
            (desktop.render("still.toml", SIZE), desktop.render("still.toml --set fog.mode=none", SIZE));
        let choose = |viewer: &mut crate::Program, places: &[[u32; 2]]| {
            viewer.press("Tab");
            for &place in places {
                viewer.wait_for_rest();
                viewer.click(place);
            }
            viewer.wait_for_rest();
            viewer.press("Tab");
        };
        choose(viewer, &[PICTURE_TAB, ID_LAYER]);
        let is_black = |shot: &RgbImage, [x, y]: [u32; 2]| shot.get_pixel(x, y).0 == [0; 3];
        viewer.wait_for_picture("the ids", |shot| is_black(shot, [20, 20]) && !is_black(shot, [380, 260]));
        choose(viewer, &[NO_LAYER, WITHOUT_FOG]);
        viewer.wait_for_picture("both sides", |shot| {
            // Below the captions, and beside the line between them.
            let differs = |x: u32, y, pixel: [u8; 3]| {
                let expected = if x < 320 { &foggy } else { &clear }.get_pixel(x, y).0;
                y > 40
                    && x.abs_diff(320) > 2
                    && (0..3).any(|channel| pixel[channel].abs_diff(expected[channel]) > 1)
            };
            picture::extent(shot, differs).is_none()
        });
    });
}
