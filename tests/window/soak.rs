//! Resizes and reloads leave the viewer's memory flat. `FOGBANK_SOAK=full` makes 500 of each.

use crate::{STILL_SCENE, on_each_desktop};

#[test]
fn resizing_and_reloading_leak_nothing() {
    let rounds = if std::env::var("FOGBANK_SOAK").is_ok_and(|length| length == "full") { 500 } else { 30 };
    on_each_desktop(|desktop| {
        // A swapchain or a texture that leaked would take a megabyte each round.
        image::RgbImage::new(512, 512).save(desktop.path("black.png")).unwrap();
        let moving = STILL_SCENE
            .replace("builtin:crate", "black.png")
            .replace("0.5], material", "0.5], spin = [0, 90, 0], material");
        let mut viewer = desktop.view("still.toml");
        let mut resident = Vec::new();
        for round in 0..rounds {
            let (size, level) = ([500 + round % 5 * 20, 300 + round % 2 * 40], round % 2);
            viewer.resize(size);
            desktop
                .write_by_renaming("still.toml", moving.replace("0.1, 0.3, 0.6", &format!("{level}, 1, 1")));
            let background = [255 * level as u8, 255, 255];
            viewer.wait_for_picture("the next scene", |shot| {
                shot.dimensions() == size.into() && shot.get_pixel(size[0] - 1, size[1] / 2).0 == background
            });
            // SwiftShader never frees the memory that a swapchain shares with the X server.
            let shared = if desktop.device == "SwiftShader" { viewer.shared_pages() } else { 0 };
            resident.push((viewer.resident_pages() - shared) * 4 / 1024);
        }
        viewer.quit();
        // A leak shows in every third of the run. The device for drafts, which a busy machine may start at any time, does not.
        let growths = resident
            .iter()
            .zip(&resident[resident.len() / 3..])
            .map(|(before, after)| after.saturating_sub(*before));
        assert!(growths.min().unwrap() <= 5, "MiB after each round: {resident:?}");
    });
}
