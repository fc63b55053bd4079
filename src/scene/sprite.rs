//! Rectangles that face the view, placed by the caller.

use glam::{Vec2, Vec3A, Vec4};

use super::limits::MAGNITUDE;
use super::{Bounds, MaterialId};

/// A rectangle that faces the view, with the whole texture, or one frame of it, upright.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// Of its centre. Default `[0, 0, 0]`.
    pub position: [f32; 3],
    /// Width and height. A negative one flips the texture. Default `[1, 1]`.
    pub size: [f32; 2],
    /// Degrees counter-clockwise in the picture. Default 0.
    pub angle: f32,
    /// Red, green, blue and alpha, 0 or more, which multiply the material's colour. Default white.
    pub color: [f32; 4],
    /// Of a [flipbook](crate::Texture::with_frames), which starts again after its last. Default 0.
    pub frame: u32,
}

impl Default for Sprite {
    fn default() -> Self {
        Self { position: [0.0; 3], size: [1.0; 2], angle: 0.0, color: [1.0; 4], frame: 0 }
    }
}

setters!(Sprite {
    with_position => position: into([f32; 3]),
    with_size => size: into([f32; 2]),
    with_angle => angle: (f32),
    with_color => color: into([f32; 4]),
    with_frame => frame: (u32),
});

impl Sprite {
    /// An upper bound on the distance from the centre to a corner, which is exact for a square.
    #[inline]
    pub(crate) fn radius(&self) -> f32 {
        Vec2::from(self.size).abs().max_element() * std::f32::consts::FRAC_1_SQRT_2
    }

    #[inline]
    pub(super) fn is_sound(&self) -> bool {
        let ([width, height], max) = (self.size, Vec4::splat(MAGNITUDE));
        let (place, color) = (Vec3A::from(self.position).extend(self.angle), Vec4::from(self.color));
        let sizes = place.abs() + Vec4::new(width, height, 0.0, 0.0).abs() + color;
        (sizes.cmple(max) & color.cmpge(Vec4::ZERO)).all()
    }
}

/// Sprites in one material, for a program with a particle system of its own.
///
/// Each is culled, sorted and fogged by itself. Change them as often as you like.
///
/// ```
/// use fogbank::{Scene, Sprite, SpriteBatch};
///
/// let mut scene = Scene::default();
/// scene.sprite_batches.push(SpriteBatch::default());
/// // In each frame:
/// let sparks = [Sprite::default().with_position([0.0, 1.0, 0.0]).with_color([1.0, 0.5, 0.1, 1.0])];
/// scene.sprite_batches[0].set_sprites(&sparks);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SpriteBatch {
    /// Its blend defaults to alpha. Default: unlit, with [`Texture::glow`](crate::Texture::glow).
    pub material: Option<MaterialId>,
    /// Where two coincide, the later one is drawn over the earlier.
    pub sprites: Vec<Sprite>,
}

setters!(SpriteBatch {
    with_material => material: some(MaterialId),
    with_sprites => sprites: into(Vec<Sprite>),
});

/// Bounds on the positions, sizes and colours of a set of sprites.
#[derive(Clone, Copy)]
pub(crate) struct SpriteLimits {
    /// These hold the sprites' corners, whichever way the sprites face.
    pub bounds: Bounds,
    pub radius: f32,
    /// The largest channel of any sprite's colour.
    pub brightest: f32,
}

impl SpriteBatch {
    /// Replaces the sprites with a copy of `sprites`, and reuses their memory.
    pub fn set_sprites(&mut self, sprites: &[Sprite]) {
        sprites.clone_into(&mut self.sprites);
    }

    /// `None` if a sprite has a number that cannot be drawn.
    pub(crate) fn limits(&self) -> Option<SpriteLimits> {
        let (mut min, mut max, mut sides, mut color) =
            (Vec3A::INFINITY, Vec3A::NEG_INFINITY, Vec2::ZERO, Vec4::ONE);
        let mut are_sound = true;
        for sprite in &self.sprites {
            are_sound &= sprite.is_sound();
            (min, max) = (min.min(sprite.position.into()), max.max(sprite.position.into()));
            (sides, color) = (sides.max(Vec2::from(sprite.size).abs()), color.max(sprite.color.into()));
        }
        let radius = Sprite::default().with_size(sides).radius();
        let bounds = Bounds { min: min.into(), max: max.into() }.grown([radius; 3].into());
        are_sound.then_some(SpriteLimits { bounds, radius, brightest: color.max_element() })
    }
}
