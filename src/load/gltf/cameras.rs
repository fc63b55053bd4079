//! A model's own cameras.

use glam::{DAffine3, DVec3};
use serde::Deserialize;

use super::document::{Document, parsed};
use super::matrices::narrowed;
use super::nodes::Nodes;
use crate::scene::{ModelCamera, limits};
use crate::{Camera, Error, Result, Scene};

#[derive(Deserialize)]
struct Described {
    name: Option<String>,
    perspective: Option<Projection>,
    orthographic: Option<Projection>,
}

/// The picture has a shape of its own, so a camera's width is left out.
#[derive(Deserialize)]
struct Projection {
    yfov: Option<f32>,
    ymag: Option<f32>,
    znear: f32,
    /// Without it, the camera sees as far as any coordinate can lie.
    zfar: Option<f32>,
}

pub(super) fn read(document: &Document, nodes: &Nodes, anchor: DVec3) -> Result<Vec<ModelCamera>> {
    let mut carriers = vec![None; document.cameras.len()];
    for &(node, _) in &nodes.drawn {
        let camera = document.nodes[node].camera.as_ref().and_then(|index| parsed::<usize>(index).ok());
        camera.and_then(|camera| carriers.get_mut(camera)).map(|carrier| carrier.get_or_insert(node));
    }
    let camera = |value, node: Option<usize>| {
        let Described { name, perspective, orthographic } = parsed(value)?;
        let Projection { yfov, ymag, znear, zfar } =
            perspective.or(orthographic).ok_or_else(|| Error::input("it has no projection"))?;
        let usual = Camera::default();
        let (fov, orthographic) =
            (yfov.map_or(usual.fov, f32::to_degrees), ymag.map(|half| 2.0 * half.abs()));
        let lens = Camera {
            fov,
            orthographic,
            near: znear,
            far: zfar.unwrap_or(limits::MAGNITUDE).min(limits::MAGNITUDE),
            ..usual
        };
        Scene::default().with_camera(lens.clone()).check_settings()?;
        let place = DAffine3::from_translation(-anchor)
            * node.map_or(DAffine3::IDENTITY, |node| nodes.model_from_node[node]);
        Ok(ModelCamera {
            name,
            lens,
            node: node.map(|node| node as u32),
            model_from_camera: narrowed(place)?,
        })
    };
    let cameras = document.cameras.iter().zip(carriers).enumerate();
    cameras
        .map(|(index, (value, node))| {
            camera(value, node).map_err(|error: Error| error.within(format_args!("camera {index}")))
        })
        .collect()
}
