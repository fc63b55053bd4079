//! Folders that go and come back under the viewer, as `git checkout` makes them.

use std::fs;
use std::os::unix::fs::symlink;

use crate::desktop::{Desktop, Program};
use crate::{SIZE, on_each_desktop, picture};

const SCENE: &str = "work/set/scene.toml";

/// Each `version` looks different.
fn write_scene(desktop: &Desktop, version: u32) {
    fs::create_dir_all(desktop.path("work/set")).unwrap();
    let objects = "object = [{ mesh = '../art/deep/shape.obj' }]";
    desktop.write(SCENE, format!("camera = {{}}\nbackground = [0, 0.{version}, 1]\n{objects}"));
}

fn write_model(desktop: &Desktop, version: u32) {
    fs::create_dir_all(desktop.path("work/art/deep")).unwrap();
    let shape = format!("mtllib shape.mtl\nusemtl paint\nv -1 0 0\nv 1 0 0\nv 0 1.{version} 0\nf 1 2 3\n");
    desktop.write("work/art/deep/shape.obj", shape);
    desktop.write("work/art/deep/shape.mtl", format!("newmtl paint\nKd 0 0.{version} 0\n"));
}

fn write_both(desktop: &Desktop, version: u32) {
    write_model(desktop, version);
    write_scene(desktop, version);
}

fn remove(desktop: &Desktop, folder: &str, viewer: &mut Program) {
    fs::remove_dir_all(desktop.path(folder)).unwrap();
    viewer.wait_for_picture("the error", picture::has_error_box);
}

#[test]
fn reloading_outlives_the_folders_of_the_scene_and_of_its_model() {
    on_each_desktop(|desktop| {
        write_both(desktop, 1);
        let mut viewer = desktop.view(SCENE);
        viewer.press("Tab");
        type Write = fn(&Desktop, u32);
        let cases: [(&str, Write); 3] =
            [("work/set", write_scene), ("work/art", write_model), ("work", write_both)];
        for (version, (folder, write)) in (2..).zip(cases) {
            remove(desktop, folder, &mut viewer);
            // The folder comes back long before what is in it.
            fs::create_dir(desktop.path(folder)).unwrap();
            viewer.wait_for_rest();
            write(desktop, version);
            viewer.wait_to_show(SCENE);
        }
        // Too quick for an error to show. The old folder lives on, and tells of nothing.
        fs::rename(desktop.path("work"), desktop.path("old")).unwrap();
        write_both(desktop, 5);
        viewer.wait_to_show(SCENE);
        desktop.write("work/art/deep/shape.mtl", "newmtl paint\nKd 1 1 0\n");
        viewer.wait_to_show(SCENE);
        assert!(!viewer.quit().contains("cannot watch"));
    });
}

#[test]
fn the_working_folder_itself_may_be_replaced() {
    on_each_desktop(|desktop| {
        write_both(desktop, 1);
        let mut command = desktop.fogbank("view scene.toml", SIZE);
        let mut viewer = desktop.open(command.current_dir(desktop.path("work/set")), "fogbank");
        viewer.press("Tab");
        remove(desktop, "work/set", &mut viewer);
        write_scene(desktop, 2);
        viewer.wait_to_show(SCENE);
        viewer.press("F12");
        viewer.wait_for_file("work/set/scene-1.png");
        viewer.quit();
    });
}

#[test]
fn a_link_to_a_folder_is_followed_wherever_it_leads_now() {
    on_each_desktop(|desktop| {
        write_both(desktop, 1);
        symlink("work", desktop.path("current")).unwrap();
        let mut viewer = desktop.view("current/set/scene.toml");
        viewer.press("Tab");
        remove(desktop, "work", &mut viewer);
        write_both(desktop, 2);
        viewer.wait_to_show(SCENE);

        fs::create_dir_all(desktop.path("other/set")).unwrap();
        desktop.write("other/set/scene.toml", crate::STILL_SCENE);
        symlink("other", desktop.path("next")).unwrap();
        fs::rename(desktop.path("next"), desktop.path("current")).unwrap();
        viewer.wait_to_show("still.toml");
        viewer.quit();
    });
}

#[test]
fn an_edit_reads_no_model_again_but_f5_does() {
    on_each_desktop(|desktop| {
        write_both(desktop, 1);
        let mut viewer = desktop.view(SCENE);
        let readings =
            |log: &str| log.lines().filter(|line| line.contains("reading") && line.ends_with(".obj")).count();
        viewer.press("Tab");
        write_scene(desktop, 2);
        viewer.wait_to_show(SCENE);
        assert_eq!(readings(&viewer.log()), 1, "{}", viewer.log());
        viewer.press("F5");
        viewer.wait("a second reading", |viewer| (readings(&viewer.log()) == 2).then_some(()));
        viewer.quit();
    });
}
