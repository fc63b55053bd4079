//! The picture of an environment: the light from each direction.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};

use super::{Panorama, Serial, limits, skies};
use crate::{Error, Result};

/// The light from each direction, for an [`Environment`](crate::Environment).
///
/// Clones share the pixels, and a renderer filters them once. Two maps are equal if one is a clone
/// of the other.
#[derive(Clone)]
pub struct EnvironmentMap(pub(crate) Arc<Surroundings>);

pub(crate) struct Surroundings {
    pub origin: MapOrigin,
    pub serial: Serial,
    /// A built-in map is painted when it is first drawn.
    panorama: OnceLock<Panorama>,
}

/// Where a map came from, so that a saved scene can name it again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MapOrigin {
    Studio,
    Sky,
    /// One absolute path, or six.
    Files(Vec<PathBuf>),
    Code,
}

type BuiltIn = (&'static str, fn() -> EnvironmentMap);

impl EnvironmentMap {
    pub(crate) const BUILT_IN: &[BuiltIn] = &[("studio", Self::studio), ("sky", Self::sky)];

    /// A photographer's studio in neutral white: three softboxes in a grey room.
    pub fn studio() -> Self {
        static STUDIO: LazyLock<EnvironmentMap> =
            LazyLock::new(|| EnvironmentMap::unpainted(MapOrigin::Studio));
        STUDIO.clone()
    }

    /// A clear day: a blue sky with a sun, over brown earth.
    pub fn sky() -> Self {
        static SKY: LazyLock<EnvironmentMap> = LazyLock::new(|| EnvironmentMap::unpainted(MapOrigin::Sky));
        SKY.clone()
    }

    /// Your own latitude-longitude picture: linear red, green and blue, in rows from the top. The
    /// direction (x, y, z) reads it at u = atan2(z, x) / 2π + 0.5 and v = acos(y) / π.
    ///
    /// Fails unless each side is 1 to 16,384, there is one pixel for each place, and every number is
    /// finite and 0 or more.
    pub fn new(width: u32, height: u32, pixels: impl Into<Vec<[f32; 3]>>) -> Result<Self> {
        let (pixels, max) = (pixels.into(), limits::TEXTURE_SIDE);
        let fails =
            |problem: String| Err(Error::input(format!("an environment map of {width}x{height}{problem}")));
        if [width, height].iter().any(|side| !(1..=max).contains(side)) {
            return fails(format!(": each side must be 1 to {max}"));
        }
        if pixels.len() != width as usize * height as usize {
            return fails(format!(" cannot have {} pixels", pixels.len()));
        }
        if let Some(bad) = pixels.as_flattened().iter().find(|it| !(0.0..=limits::MAGNITUDE).contains(*it)) {
            return fails(format!(" has the value {bad:e}; light must be 0 to {:e}", limits::MAGNITUDE));
        }
        Ok(Self::of(Panorama { size: [width, height], texels: bytemuck::cast_vec(pixels) }, MapOrigin::Code))
    }

    pub(crate) fn of(panorama: Panorama, origin: MapOrigin) -> Self {
        Self(Arc::new(Surroundings { origin, serial: Serial::next(), panorama: panorama.into() }))
    }

    fn unpainted(origin: MapOrigin) -> Self {
        Self(Arc::new(Surroundings { origin, serial: Serial::next(), panorama: OnceLock::new() }))
    }

    pub(crate) fn panorama(&self) -> &Panorama {
        if let Some(panorama) = self.0.panorama.get() {
            return panorama;
        }
        // The map is painted outside the lock. A thread that waits in rayon may steal a job that needs the same lock.
        let painted = if self.0.origin == MapOrigin::Sky { skies::sky() } else { skies::studio() };
        self.0.panorama.get_or_init(|| painted)
    }
}

impl PartialEq for EnvironmentMap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for EnvironmentMap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "EnvironmentMap({:?})", self.0.origin)
    }
}
