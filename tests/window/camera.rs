//! The mouse and the keys move the camera. Saving the scene tells where it went.

use fogbank::{Camera, Scene};
use glam::Vec3;

use crate::desktop::Program;
use crate::{STILL_SCENE, with_still_scene};

/// Counts the scenes that it has saved, to know the next one's name.
struct Witness(u32);

impl Witness {
    /// The camera's target, and the way from there to its eye. Then resets the camera.
    fn look(&mut self, viewer: &mut Program) -> (Vec3, Vec3) {
        self.0 += 1;
        let Camera { position, target, .. } =
            viewer.save_scene(&format!("still-{}.toml", self.0)).camera.unwrap();
        viewer.press("r");
        (target.into(), Vec3::from(position) - Vec3::from(target))
    }
}

const OFFSET: Vec3 = Vec3::new(0.0, 1.0, 4.0);

#[test]
fn the_mouse_orbits_pans_and_zooms() {
    with_still_scene(|desktop, viewer| {
        let mut witness = Witness(0);
        viewer.click([400, 200]);
        desktop.xdotool("mousemove 450 300");
        assert_eq!(witness.look(viewer), (Vec3::ZERO, OFFSET), "a click and a move are no drag");
        // The click has opened an explanation, which is in the way.
        viewer.press("Escape");
        viewer.wait_to_show("still.toml");

        // Half the window's height is a quarter turn.
        viewer.drag(1, [200, 200], [440, 200]);
        let (target, offset) = witness.look(viewer);
        assert!(target == Vec3::ZERO && offset.abs_diff_eq(Vec3::new(-4.0, 1.0, 0.0), 1e-3), "{offset}");

        for button in [2, 3] {
            viewer.drag(button, [200, 200], [300, 200]);
            let (target, offset) = witness.look(viewer);
            assert!(target.x < -0.5 && offset.abs_diff_eq(OFFSET, 1e-4), "{target} {offset}");
        }

        desktop.xdotool("click 4");
        let (target, offset) = witness.look(viewer);
        assert!(target == Vec3::ZERO && offset.z < 3.9 && offset.cross(OFFSET).length() < 1e-4, "{offset}");

        viewer.wait_to_show("still.toml");
        viewer.drag(1, [200, 200], [440, 200]);
        viewer.wait_to_show("still-2.toml");
    });
}

#[test]
fn keys_fly_and_frame() {
    with_still_scene(|desktop, viewer| {
        let mut witness = Witness(0);
        let (forward, up) = (-OFFSET.normalize(), Vec3::new(0.0, 4.0, -1.0).normalize());
        for (key, direction) in
            [("w", forward), ("a", -Vec3::X), ("s", -forward), ("d", Vec3::X), ("q", -up), ("e", up)]
        {
            let before = viewer.wait_to_show("still.toml");
            desktop.xdotool(&format!("keydown {key}"));
            viewer.wait_for_picture("flight", |shot| *shot != before);
            desktop.xdotool(&format!("keyup {key}"));
            let (target, _) = witness.look(viewer);
            assert!(target.normalize().abs_diff_eq(direction, 1e-3), "{key} flew to {target}");
        }
        viewer.wait_for_rest();

        viewer.press("f");
        let [least, most] = Scene::from_toml(STILL_SCENE, ".").unwrap().bounds().unwrap().map(Vec3::from);
        let (target, offset) = witness.look(viewer);
        assert!(target.abs_diff_eq((least + most) / 2.0, 0.01), "{target}");
        assert!(offset.normalize().abs_diff_eq(OFFSET.normalize(), 1e-4), "framing keeps the direction");
    });
}

#[test]
fn a_scene_without_a_camera_is_framed_as_in_its_png() {
    with_still_scene(|desktop, viewer| {
        desktop.write("still.toml", "object = [{ mesh = 'teapot' }]");
        viewer.wait_to_show("still.toml");
        viewer.resize([200, 500]);
        viewer.wait_to_show_at("still.toml", [200, 500]);
        assert_eq!(viewer.save_scene("still-1.toml").camera, None);
    });
}
