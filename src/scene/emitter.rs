//! The keys of an emitter. `particles.rs` works out its particles.

use glam::DVec3;

use super::{Color, MaterialId, Precise, Track};

named_values! {
    /// Where an emitter's particles are born.
    #[derive(Default)]
    pub enum EmitterShape {
        /// Anywhere in a box with the sides of `extent`.
        #[default]
        Box = "box",
        /// On a sphere with the diameters of `extent`.
        Sphere = "sphere",
        /// On a ring about the Y axis, with the diameters and the height of `extent`.
        Ring = "ring",
    }
}

keys! {
    /// A stream or bursts of square [`Sprite`](crate::Sprite)s. Without a `start`, a stream has been running for ever.
    ///
    /// Nothing is simulated, so any frame can be drawn alone.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Emitter {
        /// The particles' material, whose blend defaults to alpha. Default: unlit, with
        /// [`Texture::glow`](crate::Texture::glow).
        pub material: Option<MaterialId> = None => with_material(MaterialId),
        /// The centre of the shape in which the particles are born. Default `[0, 0, 0]`.
        pub position: [f32; 3] = [0.0; 3] => with_position(impl Into<[f32; 3]>),
        pub(crate) precise_position: Precise = Precise::default(),
        /// For a `trail`, the tracks that move the emitter, each with its axis unless it moves all three.
        pub(crate) path: Vec<(Track, Option<usize>)> = Vec::new(),
    }
    keys {
        /// How many particles are born in each `lifetime`, at even steps, or in each burst. Default 100.
        count: u32 = 100 => with_count(u32), log_slider(10_000.0);
        /// How long each particle lives, in seconds; above 0. Default 1.
        lifetime: f32 = 1.0 => with_lifetime(f32), range(Positive), unit(Seconds), slider(0.1, 10.0);
        /// Each particle's lifetime is shorter by a random share of up to this, 0 to 1. Default 0.
        lifetime_spread: f32 = 0.0 => with_lifetime_spread(f32), range(Fraction), label("  its spread");
        /// Whether all the particles are born at once, at `start`. Default false.
        burst: bool = false => with_burst(bool);
        /// The time of the first birth. Default: none, or 0 for a burst.
        start: Option<f32> = None => with_start(f32), unit(Seconds);
        /// The time from which no more are born. Default: none.
        end: Option<f32> = None => with_end(f32), unit(Seconds);
        /// Above 0, the seconds from one burst to the next. Default 0.
        interval: f32 = 0.0 => with_interval(f32), range(NotNegative), unit(Seconds), slider(0.0, 10.0);
        /// Particles are born in a box, on a sphere, or on a ring about the Y axis. Default box.
        shape: EmitterShape = EmitterShape::Box => with_shape(EmitterShape);
        /// The size of the shape along each axis. Default `[0, 0, 0]`.
        extent: [f32; 3] = [0.0; 3] => with_extent(impl Into<[f32; 3]>), range(NotNegative), unit(Length);
        /// How fast, and which way, a particle moves at birth. Default `[0, 0, 0]`.
        velocity: [f32; 3] = [0.0; 3] => with_velocity(impl Into<[f32; 3]>), unit(Speed);
        /// Adds a velocity drawn evenly from a ball of this radius. Default 0.
        spread: f32 = 0.0 => with_spread(f32), range(NotNegative), unit(Speed), log_slider(1.0);
        /// Adds a random velocity of up to plus or minus this along each axis. Default `[0, 0, 0]`.
        velocity_spread: [f32; 3] = [0.0; 3] => with_velocity_spread(impl Into<[f32; 3]>),
            range(NotNegative), unit(Speed), label("  by axis");
        /// Adds this speed away from the shape's centre, or from a ring's axis. Default 0.
        outward: f32 = 0.0 => with_outward(f32), unit(Speed), log_slider(2.0);
        /// Air resistance, which alone slows a particle by a factor of e in `1 / drag` seconds. Default 0.
        drag: f32 = 0.0 => with_drag(f32), range(NotNegative), log_slider(20.0);
        /// Gravity, lift or wind. Default `[0, 0, 0]`.
        acceleration: [f32; 3] = [0.0; 3] => with_acceleration(impl Into<[f32; 3]>), unit(Acceleration);
        /// The side of a particle's square. Several values are spread evenly over its life and interpolated.
        /// There must be at least one. Default 1.
        size: Vec<f32> = vec![1.0] => with_size(impl Into<Vec<f32>>), range(NotNegative), unit(Length);
        /// Each particle is smaller by a random share of up to this, 0 to 1. Default 0.
        size_spread: f32 = 0.0 => with_size_spread(f32), range(Fraction);
        /// Multiplies the material's colour. Several values are spread as for `size`. Default opaque white.
        color: Vec<Color> = vec![Color::WHITE];
        /// Each particle has a random mix of `color` and this. Several values are spread as for `size`. Default: none.
        other_color: Vec<Color> = Vec::new();
        /// The fastest that a particle turns, in degrees a second. Each starts upright and turns either way, at
        /// a rate of its own. Default 0.
        spin: f32 = 0.0 => with_spin(f32), unit(DegreesPerSecond), slider(0.0, 360.0);
        /// Under a track of `position`, particles stay where they were born, and do not move along. Default false.
        trail: bool = false => with_trail(bool);
        /// Another seed gives other random numbers. Default 0.
        seed: u32 = 0 => with_seed(u32), slider(0.0, 100.0);
    }
    listed by emitter_keys;
}

impl Emitter {
    /// A particle's `frame` holds its age, in this many steps per lifetime.
    pub(crate) const LIFE_STEPS: u32 = 1 << 16;

    /// Sets [`color`](field@Self::color).
    #[must_use]
    pub fn with_color(self, color: impl IntoIterator<Item = impl Into<Color>>) -> Self {
        Self { color: color.into_iter().map(Into::into).collect(), ..self }
    }

    /// `position` in double precision.
    pub(crate) fn place(&self) -> DVec3 {
        self.precise_position.of(self.position)
    }

    pub(crate) fn move_to(&mut self, place: DVec3) {
        (self.position, self.precise_position) = Precise::split(place);
    }

    /// Sets [`other_color`](field@Self::other_color).
    #[must_use]
    pub fn with_other_color(self, other_color: impl IntoIterator<Item = impl Into<Color>>) -> Self {
        Self { other_color: other_color.into_iter().map(Into::into).collect(), ..self }
    }

    /// Whether particles are born at all times.
    pub(crate) fn is_steady(&self) -> bool {
        !self.burst && self.start.is_none() && self.end.is_none()
    }

    /// The most particles that can be alive at once. The lives of bursts may overlap.
    pub(crate) fn most_alive(&self) -> u64 {
        let bursts =
            if self.burst && self.interval > 0.0 { (self.lifetime / self.interval).ceil() } else { 1.0 };
        u64::from(self.count).saturating_mul(bursts as u64)
    }
}
