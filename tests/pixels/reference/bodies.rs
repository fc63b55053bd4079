//! Where a scene's objects, particles and sprites are, as triangles in the world.

use fogbank::{Billboard, Blend, Cull, Emitter, Handedness, Material, MaterialId, Object, Scene, Sprite};
use glam::{DMat3, DVec2, DVec3, DVec4, Vec2, Vec4};

use super::shapes::{self, Triangles};
use super::splats::{self, Ellipse};
use super::texture::Playhead;
use super::{View, color, rotation, vector};

/// Things in one material.
pub struct Group {
    pub material: Material,
    pub copies: Vec<Placed>,
}

pub struct Placed {
    pub centre: DVec3,
    pub triangles: Triangles,
    pub splats: Vec<Ellipse>,
    pub playhead: Playhead,
}

/// In the scene's order.
pub fn groups(scene: &Scene, view: &View, time: f64) -> Vec<Group> {
    let material = |id: Option<MaterialId>| id.and_then(|id| scene.material(id)).cloned();
    let of_sprites = |id, copies| {
        let given = material(id).expect("the reference has no built-in glow");
        let blend = given.blend.unwrap_or(Blend::Alpha);
        Group { material: given.with_blend(blend).with_cull(Cull::None), copies }
    };
    let objects = scene.objects.iter().map(|object| Group {
        material: material(object.material).unwrap_or_default(),
        copies: copies(object, scene, view, time),
    });
    let emitters = scene
        .emitters
        .iter()
        .map(|emitter| of_sprites(emitter.material, particles(emitter, scene, view, time)));
    let batches = scene.sprite_batches.iter().map(|batch| {
        of_sprites(batch.material, batch.sprites.iter().map(|it| sprite(it, view, time)).collect())
    });
    objects.chain(emitters).chain(batches).collect()
}

fn copies(object: &Object, scene: &Scene, view: &View, time: f64) -> Vec<Placed> {
    let hand = if scene.handedness == Handedness::Left { -1.0 } else { 1.0 };
    let orbit = rotation(vector(object.orbit) * time);
    let level = |direction: DVec3| direction.with_y(0.0).normalize();
    let facing = match object.billboard {
        Billboard::Screen => DMat3::from_cols(view.right(), view.up(), -hand * view.forward),
        Billboard::Upright => DMat3::from_cols(level(view.right()), DVec3::Y, -hand * level(view.forward)),
        _ => orbit,
    };
    let turn = rotation(vector(object.rotation) + vector(object.spin) * time);
    let mirror =
        DVec3::ONE.with_z(if shapes::is_built_in(&object.mesh) || splats::is_capture(&object.mesh) {
            hand
        } else {
            1.0
        });
    let matrix = facing * turn * DMat3::from_diagonal(vector(object.scale) * mirror);
    let [columns, rows, layers] = object.grid.count;
    let middle = (DVec3::from(object.grid.count.map(f64::from)) - 1.0) / 2.0;
    let copies = (0..columns * rows * layers).map(|index| {
        let cell = DVec3::from([index / layers / rows, index / layers % rows, index % layers].map(f64::from));
        let centre = orbit * (vector(object.position) + (cell - middle) * vector(object.grid.step));
        let mut triangles = if splats::is_capture(&object.mesh) {
            Vec::new()
        } else {
            shapes::placed(&object.mesh, matrix, centre)
        };
        let tint = color(object.tint, scene.color_space);
        triangles.as_flattened_mut().iter_mut().for_each(|corner| corner.color *= tint);
        let splats = splats::project(object, (matrix, centre), tint, view, scene.color_space);
        Placed { centre, triangles, splats, playhead: Playhead::Clock { time, ahead: 0 } }
    });
    copies.collect()
}

/// Oldest first.
fn particles(emitter: &Emitter, scene: &Scene, view: &View, time: f64) -> Vec<Placed> {
    let is_random = emitter.extent != [0.0; 3] || emitter.spread != 0.0 || emitter.spin != 0.0;
    assert!(!is_random, "the reference has no random numbers");
    let lifetime = f64::from(emitter.lifetime);
    let interval = lifetime / f64::from(emitter.count);
    let sizes: Vec<_> = emitter.size.iter().map(|&side| DVec4::splat(side.into())).collect();
    let colors: Vec<_> = emitter.color.iter().map(|&given| color(given, scene.color_space)).collect();
    let particle = |younger: u32| {
        let age = time.rem_euclid(interval) + f64::from(younger) * interval;
        let now = |keys: &[DVec4]| {
            let place = age / lifetime * (keys.len() - 1) as f64;
            keys[place.floor() as usize].lerp(keys[place.ceil() as usize], place.fract())
        };
        let centre = vector(emitter.position)
            + vector(emitter.velocity) * age
            + vector(emitter.acceleration) * age * age / 2.0;
        let triangles = facing(view, centre, DVec2::splat(now(&sizes).x), 0.0, now(&colors));
        Placed { centre, triangles, splats: Vec::new(), playhead: Playhead::Life { age, lifetime } }
    };
    (0..emitter.count).rev().map(particle).collect()
}

fn sprite(sprite: &Sprite, view: &View, time: f64) -> Placed {
    let (centre, size) = (vector(sprite.position), Vec2::from(sprite.size).as_dvec2());
    let triangles = facing(view, centre, size, sprite.angle.into(), Vec4::from(sprite.color).as_dvec4());
    Placed { centre, triangles, splats: Vec::new(), playhead: Playhead::Clock { time, ahead: sprite.frame } }
}

/// A rectangle whose front is toward the view.
fn facing(view: &View, centre: DVec3, size: DVec2, degrees: f64, color: DVec4) -> Triangles {
    let mut triangles = shapes::sheet(1);
    for corners in &mut triangles {
        for corner in corners.iter_mut() {
            let arm = DVec2::from_angle(degrees.to_radians()).rotate(corner.position.truncate() * size);
            corner.position = centre + arm.x * view.right() + arm.y * view.up();
            (corner.normal, corner.color) = (-view.forward, color);
        }
        let [a, b, c] = corners.map(|corner| corner.position);
        if (b - a).cross(c - a).dot(view.forward) > 0.0 {
            corners.reverse();
        }
    }
    triangles
}
