//! A handle that is equal to the earlier one shows that its file was not read again.

use std::fs;
use std::path::{Path, PathBuf};

use crate::load::FileStamps;
use crate::load::scene_file::assets::Caches;
use crate::{Mesh, Result, Scene, Source, Texture};

const SCENE: &str = "object = [{ mesh = 'a.obj' }, { mesh = 'b.obj', material.texture = 'b.png' }]\n";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

#[test]
fn a_cache_keeps_recent_models_for_other_scenes_and_no_more_than_its_share() {
    let (project, mut cache) = (Project::new(), crate::AssetCache::default());
    let mut mesh =
        |name: &str| Source::new(project.path(name)).load_with(&mut cache).unwrap().objects[0].mesh.clone();
    let first = mesh("a.obj");
    assert!(mesh("b.obj") != first && mesh("a.obj") == first);
    for number in 0..=super::MAX_UNUSED {
        project.write(&format!("{number}.obj"), TRIANGLE);
        mesh(&format!("{number}.obj"));
    }
    assert!(mesh("a.obj") != first);
}

struct Project {
    folder: tempfile::TempDir,
    caches: Caches,
    files: FileStamps,
    latest: Option<(Mesh, Mesh, Texture)>,
}

impl Project {
    fn new() -> Self {
        let (caches, files, latest) = Default::default();
        let mut project = Self { folder: tempfile::tempdir().unwrap(), caches, files, latest };
        project.write("scene.toml", SCENE);
        project.write("a.obj", &format!("mtllib a.mtl\nusemtl red\n{TRIANGLE}"));
        project.write("a.mtl", "newmtl red\nKd 1 0 0\nmap_Kd a.png\n");
        project.write("b.obj", TRIANGLE);
        ["a.png", "b.png"].into_iter().for_each(|name| project.paint(name, 1));
        assert_eq!(project.reload(), ["a.obj", "b.obj", "b.png"]);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn paint(&self, name: &str, side: u32) {
        image::RgbImage::new(side * 50, 1).save(self.path(name)).unwrap();
    }

    fn load(&mut self, name: &str) -> Result<Scene> {
        let scene;
        (scene, self.files) = Source::new(name).load_reusing(self.folder.path(), &mut self.caches);
        assert!(!self.files.have_changed());
        scene
    }

    /// Returns what was read.
    fn reload(&mut self) -> Vec<&'static str> {
        let scene = self.load("scene.toml").unwrap();
        let [a, b] = [0, 1].map(|index| scene.objects[index].mesh.clone());
        let texture = scene.material(scene.objects[1].material.unwrap()).unwrap().texture.clone().unwrap();
        let kept = self.latest.take().map_or([false; 3], |old| [old.0 == a, old.1 == b, old.2 == texture]);
        self.latest = Some((a, b, texture));
        ["a.obj", "b.obj", "b.png"]
            .into_iter()
            .zip(kept)
            .filter(|(_, kept)| !kept)
            .map(|(name, _)| name)
            .collect()
    }
}

#[test]
fn editing_the_scene_reads_no_model_or_texture_even_after_a_mistake() {
    let mut project = Project::new();
    for mistake in ["[fog", "fog.density = -1", "object = [{ mesh = 'lost.obj' }]"] {
        project.write("scene.toml", mistake);
        assert!(project.files.have_changed() && project.load("scene.toml").is_err());
        project.write("scene.toml", &format!("{SCENE}samples = 4"));
        assert_eq!(project.reload(), [""; 0], "after {mistake}");
    }
}

#[test]
fn a_change_reads_only_what_depends_on_it() {
    type Change = fn(&Project);
    let changes: [(Change, &str); 7] = [
        (|project| project.write("b.obj", &TRIANGLE.repeat(2)), "b.obj"),
        (|project| project.paint("b.png", 90), "b.png"),
        (|project| project.paint("a.png", 90), "a.obj"),
        (|project| fs::remove_file(project.path("a.png")).unwrap(), "a.obj"),
        (|project| project.paint("a.png", 1), "a.obj"),
        (|project| project.write("a.mtl", "newmtl red\nKd 0 1 0\n"), "a.obj"),
        (|project| fs::remove_file(project.path("a.mtl")).unwrap(), "a.obj"),
    ];
    let mut project = Project::new();
    for (step, (change, read)) in changes.into_iter().enumerate() {
        change(&project);
        assert!(project.files.have_changed(), "step {step}");
        assert_eq!([project.reload(), project.reload()], [vec![read], vec![]], "step {step}");
    }
    project.write("A.MTL", "newmtl red\n");
    assert_eq!([project.reload(), project.reload()], [vec!["a.obj"], vec![]]);
}

#[test]
#[cfg(unix)]
fn a_replacement_of_the_same_length_and_date_is_a_change() {
    let mut project = Project::new();
    project.write("new.obj", &TRIANGLE.replace("v 1", "v 2"));
    let date = project.path("b.obj").metadata().unwrap().modified().unwrap();
    fs::File::open(project.path("new.obj")).unwrap().set_modified(date).unwrap();
    fs::rename(project.path("new.obj"), project.path("b.obj")).unwrap();
    assert_eq!(project.reload(), ["b.obj"]);
}

#[test]
fn a_model_that_fails_still_tells_which_files_it_wants() {
    let mut project = Project::new();
    project.write(
        "c.gltf",
        r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                "min": [0, 0, 0], "max": [0, 0, 0] }],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
            "buffers": [{ "uri": "c.bin", "byteLength": 36 }] }"#,
    );
    assert!(project.load("c.gltf").is_err());
    project.write("c.bin", &"\0".repeat(36));
    assert!(project.files.have_changed() && project.load("c.gltf").is_ok());
}

#[test]
fn what_the_scene_no_longer_names_is_let_go() {
    let mut project = Project::new();
    project.write("scene.toml", "");
    project.load("scene.toml").unwrap();
    assert_eq!(project.files.paths().collect::<Vec<&Path>>(), [project.path("scene.toml")]);
    assert_eq!(std::sync::Arc::strong_count(&project.latest.unwrap().0.0), 1);
}

#[test]
fn a_plain_load_reads_afresh() {
    let project = Project::new();
    let source = Source::new(project.path("scene.toml"));
    assert_ne!(source.load().unwrap().objects[0].mesh, source.load().unwrap().objects[0].mesh);
}
