//! The scene that is open: where it came from, what the user has made of it, and what is wrong.

use std::path::{Path, PathBuf};

use super::clock::Clock;
use crate::{Camera, Error, Scene, Source, Track};

pub(super) struct Document {
    pub source: Source,
    /// What the panel edits. It may hold settings that cannot be drawn.
    pub scene: Scene,
    pub clock: Clock,
    /// Why the latest load or save failed.
    pub file_error: Option<Error>,
    /// Why `scene` cannot be drawn.
    pub draw_error: Option<Error>,
    /// The file's camera, once the user has moved away from it.
    left_camera: Option<Option<Camera>>,
    /// The tracks as they were last loaded or saved.
    pub saved_tracks: Vec<Track>,
    /// The time at which `scene` has its tracks' values.
    pub(super) followed_time: Option<f64>,
}

impl Document {
    pub fn new(source: Source, scene: Scene) -> Self {
        Self {
            saved_tracks: scene.tracks.clone(),
            source,
            scene,
            clock: Clock::default(),
            file_error: None,
            draw_error: None,
            left_camera: None,
            followed_time: None,
        }
    }

    pub fn title(&self) -> String {
        format!("{} - fogbank", self.source.name())
    }

    /// Takes a new version of the same scene. A camera that the user has moved stays where it is.
    pub fn replace_scene(&mut self, mut scene: Scene) {
        if let Some(left) = &mut self.left_camera {
            *left = std::mem::replace(&mut scene.camera, self.scene.camera.take());
        }
        self.saved_tracks.clone_from(&scene.tracks);
        (self.scene, self.file_error, self.followed_time) = (scene, None, None);
    }

    /// The camera in effect, in a picture `aspect` times as wide as high.
    pub fn camera(&self, aspect: f32) -> Camera {
        self.scene.camera_in_effect(aspect, self.clock.time())
    }

    pub fn move_camera(&mut self, camera: Camera) {
        self.choose_camera(Some(camera));
    }

    /// Sets the scene's camera. `None` stands for the default view.
    pub fn choose_camera(&mut self, camera: Option<Camera>) {
        let before = std::mem::replace(&mut self.scene.camera, camera);
        self.left_camera.get_or_insert(before);
        // The next frame of a running time would undo the move.
        self.clock.paused |=
            self.scene.tracks.iter().any(|track| track.steps().first().is_some_and(|it| it == "camera"));
    }

    pub fn reset_camera(&mut self) {
        if let Some(camera) = self.left_camera.take() {
            self.scene.camera = camera;
        }
        self.followed_time = None;
    }

    /// Whether the picture depends on the time.
    pub fn moves(&self) -> bool {
        let scene = &self.scene;
        let cameras = scene.targets.iter().filter_map(|target| target.camera.as_ref()).chain(&scene.camera);
        let of_objects = scene.objects.iter().flat_map(|object| [object.spin, object.orbit]);
        let of_volumes = scene.fog_volumes.iter().filter_map(|volume| volume.active_noise());
        let noises = of_volumes.chain(scene.world_fog().and_then(|fog| fog.active_noise()));
        let rates = cameras.map(|camera| camera.orbit).chain(of_objects);
        rates.chain(noises.map(|noise| noise.wind)).any(|rate| rate != [0.0; 3])
            || scene
                .objects
                .iter()
                .any(|object| object.clip().is_some_and(|clip| clip.animation.duration > 0.0))
            || scene.fog_volumes.iter().flat_map(|volume| volume.maps()).any(|map| map.0.sequence.is_some())
            || !scene.tracks.is_empty()
            || scene.environment.as_ref().is_some_and(|environment| environment.spin != 0.0)
            || scene.emitters.iter().any(|emitter| emitter.count > 0)
            || scene.materials().flat_map(|(.., material)| material.textures()).any(|(_, map)| map.moves())
    }

    /// The time at which the last particle of a single burst dies, or 0.
    pub fn end_of_bursts(&self) -> f64 {
        let bursts = self.scene.emitters.iter().filter(|emitter| emitter.burst && emitter.interval == 0.0);
        bursts.map(|emitter| f64::from(emitter.start.unwrap_or(0.0) + emitter.lifetime)).fold(0.0, f64::max)
    }

    /// The start of the names under which the scene and its screenshots are saved in `folder`.
    pub fn stem_in(&self, folder: &Path) -> PathBuf {
        folder.join(Path::new(&self.source.name()).file_stem().unwrap_or_default())
    }
}

/// The first of `STEM-1.EXTENSION`, `STEM-2.EXTENSION`, ... that does not exist.
pub(super) fn unused_path(stem: &Path, extension: &str) -> PathBuf {
    let paths = (1..=u32::MAX).map(|number| {
        let mut path = stem.as_os_str().to_owned();
        path.push(format!("-{number}.{extension}"));
        PathBuf::from(path)
    });
    paths.into_iter().find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
