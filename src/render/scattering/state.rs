//! Keeps each stage of multiple scattering until what it depends on changes.

use std::time::Instant;

use glam::{Mat3, USizeVec3};

use super::lattice::Lattice;
use super::layout::lattice_for;
use super::media::{Cells, MediaOfScene};
use super::sky::Sky;
use super::solver::{Problem, Solution};
use super::texture::Lit;
use super::walls::{Blocker, Walls, blockers};
use crate::Result;
use crate::render::resources::{MadeFor, Resources};
use crate::render::snapshot::PreparedScene;
use crate::render::view::LightBlock;
use crate::scene::Light;

/// A value, with the inputs that it was made from.
struct Stage<Inputs, Value>(Option<(Inputs, Value)>);

impl<Inputs, Value> Default for Stage<Inputs, Value> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Inputs: PartialEq, Value> Stage<Inputs, Value> {
    /// Makes the value anew if `is_stale` is set or the inputs have changed, and then sets `is_stale` for the later stages.
    fn get(&mut self, inputs: Inputs, is_stale: &mut bool, make: impl FnOnce(&Inputs) -> Value) -> &Value {
        self.0.take_if(|(known, _)| *is_stale || *known != inputs);
        *is_stale = self.0.is_none();
        let (_, value) = self.0.get_or_insert_with(|| {
            let value = make(&inputs);
            (inputs, value)
        });
        value
    }
}

#[derive(Default)]
pub struct MultipleScattering {
    lattice: Option<Lattice>,
    cells: Stage<MediaOfScene, Cells>,
    walls: Stage<Vec<Blocker>, Walls>,
    sky: Stage<(MadeFor, Mat3, f32), Sky>,
    solution: Stage<Vec<(Vec<u8>, bool)>, Solution>,
    /// The camera's cell, for which the image was made.
    eye: Option<USizeVec3>,
}

impl MultipleScattering {
    /// Brings `resources.diffuse_light` up to date. The environment must have been uploaded.
    pub fn update(&mut self, scene: &PreparedScene, resources: &mut Resources) -> Result<()> {
        let (source, up) = (scene.source, scene.source.up_axis());
        if !source.has_multiple_scattering() {
            if !scene.extras.is_supplement {
                (*self, resources.diffuse_light) = Default::default();
            }
            return Ok(());
        }
        // This light changes too slowly to need the shutter's moments.
        if scene.subframe.index > 0 && resources.diffuse_light.is_some() {
            return Ok(());
        }
        let (start, lattice) = (Instant::now(), lattice_for(scene));
        let has_moved = self.lattice.as_ref() != Some(&lattice);
        let lattice = self.lattice.insert(lattice);
        let (mut are_cells_new, mut are_walls_new, mut is_sky_new) = (has_moved, has_moved, false);

        let volumes = scene.volumes.iter().filter(|it| !it.is_empty() && !it.is_fire).cloned().collect();
        let media = MediaOfScene { volumes, fog: source.world_medium().cloned(), up };
        let cells = self.cells.get(media, &mut are_cells_new, |media| Cells::new(lattice, media));
        let walls =
            self.walls.get(blockers(scene, lattice), &mut are_walls_new, |it| Walls::new(lattice, it));

        let environment = resources.environment.as_ref();
        let (intensity, degrees) =
            source.environment.as_ref().map_or((0.0, 0.0), |it| (it.intensity, it.rotation_at(scene.time)));
        let world_from_map = up.world_from_upright() * Mat3::from_rotation_y(degrees.to_radians());
        let sky = self.sky.get(
            (environment.and_then(|it| it.made_for), world_from_map, intensity),
            &mut is_sky_new,
            |_| {
                let map = environment.and_then(|it| it.coarse.as_ref());
                map.map_or_else(Sky::default, |map| Sky::new(map, world_from_map, intensity))
            },
        );

        let block =
            |light: &Light| (LightBlock::new(light, lattice.origin, source.color_space), light.shadows);
        let lights = Vec::from_iter(scene.lights.iter().map(block));
        let as_bytes =
            lights.iter().map(|(light, shadows)| (bytemuck::bytes_of(light).to_vec(), *shadows)).collect();
        let mut is_new = are_cells_new || are_walls_new || is_sky_new;
        let solution = self
            .solution
            .get(as_bytes, &mut is_new, |_| Problem { lattice, cells, walls, lights: &lights, sky }.solve());
        if is_new {
            log::debug!(
                "multiple scattering took {} sweeps of {} cells, and {:.0?}",
                solution.sweeps,
                lattice.size(),
                start.elapsed()
            );
        }

        let eye = lattice.cell_at((scene.camera.pose(scene.time).0 - lattice.origin).as_vec3());
        let eye = Some(eye).filter(|_| !walls.list.is_empty());
        resources.diffuse_light.take_if(|_| is_new || eye != self.eye);
        if resources.diffuse_light.is_none() {
            let lit = Lit { lattice, walls, solution, sky, up: up.direction() };
            resources.diffuse_light = Some(lit.upload(eye.unwrap_or_default(), resources)?);
        }
        self.eye = eye;
        Ok(())
    }
}
