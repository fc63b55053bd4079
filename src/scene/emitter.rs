//! Particles, each a pure function of its emitter, its number and the time.

use std::ops::{Add, Mul};

use glam::{DVec3, UVec3, Vec3, Vec3A, Vec4};

use super::{Bounds, Color, ColorSpace, MaterialId, Precise, Sprite, SpriteLimits};

keys! {
    /// A steady stream of square [`Sprite`]s. At time 0 it has been running for ever.
    ///
    /// Nothing is simulated, so any frame can be drawn alone.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Emitter {
        /// The particles' material, whose blend defaults to alpha. Default: unlit, with
        /// [`Texture::glow`](crate::Texture::glow).
        pub material: Option<MaterialId> = None => with_material(MaterialId),
        /// The centre of the box in which the particles are born. Default `[0, 0, 0]`.
        pub position: [f32; 3] = [0.0; 3] => with_position(impl Into<[f32; 3]>),
        pub(crate) precise_position: Precise = Precise::default(),
    }
    keys {
        /// How many particles are alive at any moment. Their ages are spread evenly. Default 100.
        count: u32 = 100 => with_count(u32), log_slider(10_000.0);
        /// How long each particle lives, in seconds; above 0. Default 1.
        lifetime: f32 = 1.0 => with_lifetime(f32), range(Positive), unit(Seconds), slider(0.1, 10.0);
        /// The sides of the box in which the particles are born. Default `[0, 0, 0]`.
        extent: [f32; 3] = [0.0; 3] => with_extent(impl Into<[f32; 3]>), range(NotNegative), unit(Length);
        /// How fast, and which way, a particle moves at birth. Default `[0, 0, 0]`.
        velocity: [f32; 3] = [0.0; 3] => with_velocity(impl Into<[f32; 3]>), unit(Speed);
        /// Adds a velocity drawn evenly from a ball of this radius. Default 0.
        spread: f32 = 0.0 => with_spread(f32), range(NotNegative), unit(Speed), log_slider(1.0);
        /// Gravity, lift or wind. Default `[0, 0, 0]`.
        acceleration: [f32; 3] = [0.0; 3] => with_acceleration(impl Into<[f32; 3]>), unit(Acceleration);
        /// The side of a particle's square. Several values are spread evenly over its life and interpolated.
        /// There must be at least one. Default 1.
        size: Vec<f32> = vec![1.0] => with_size(impl Into<Vec<f32>>), range(NotNegative), unit(Length);
        /// Multiplies the material's colour. Several values are spread as for `size`. Default opaque white.
        color: Vec<Color> = vec![Color::WHITE];
        /// The fastest that a particle turns, in degrees a second. Each starts upright and turns either way, at
        /// a rate of its own. Default 0.
        spin: f32 = 0.0 => with_spin(f32), unit(DegreesPerSecond), slider(0.0, 360.0);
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

    /// Returns a function from an index to that particle at `time`. Index 0 is the oldest. Positions are
    /// relative to the emitter.
    pub(crate) fn particles(&self, time: f64, space: ColorSpace) -> impl Fn(u32) -> Sprite + Sync {
        // Particle n is born at n · lifetime / count.
        let births = (time / f64::from(self.lifetime) * f64::from(self.count)).clamp(-1e18, 1e18);
        let (newest, since_birth) = (births.floor() as i64, (births - births.floor()) as f32);
        let colors: Vec<Vec4> = self.color.iter().map(|color| color.resolve(space)).collect();
        let [extent, velocity, acceleration] =
            [self.extent, self.velocity, self.acceleration].map(Vec3A::from);
        let seed = Random(self.seed.into()).next();
        move |place| {
            let younger = self.count - 1 - place;
            let life = (younger as f32 + since_birth) / self.count as f32;
            let age = life * self.lifetime;
            let mut random = Random(Random(seed ^ (newest - i64::from(younger)) as u64).next());
            let (birthplace, spin) = (random.in_cube() * extent / 2.0, random.in_cube().x * self.spin);
            let velocity =
                if self.spread > 0.0 { velocity + random.in_ball() * self.spread } else { velocity };
            Sprite {
                position: (birthplace + (velocity + acceleration * (age / 2.0)) * age).into(),
                size: [along(&self.size, life); 2],
                angle: spin * age,
                color: along(&colors, life).into(),
                frame: ((life * Self::LIFE_STEPS as f32 + 0.5) as u32).min(Self::LIFE_STEPS - 1),
            }
        }
    }

    /// Limits that hold for every particle at all times. The bounds are relative to the emitter's position.
    pub(crate) fn limits(&self, space: ColorSpace) -> SpriteLimits {
        let radius = Sprite::default().with_size([self.size.iter().copied().fold(0.0, f32::max); 2]).radius();
        let acceleration = Vec3::from(self.acceleration);
        let paths = [-self.spread, self.spread].into_iter().flat_map(|spread| {
            let velocity = Vec3::from(self.velocity) + spread;
            // Along each axis, a path is at its furthest at either end, or where it turns.
            let turn = Vec3::select(acceleration.cmpeq(Vec3::ZERO), Vec3::ZERO, -velocity / acceleration);
            let end = Vec3::splat(self.lifetime);
            [Vec3::ZERO, turn.max(Vec3::ZERO).min(end), end]
                .map(|age| (velocity + acceleration * age / 2.0) * age)
        });
        let bounds = Bounds::around(paths).grown(Vec3::from(self.extent).abs() / 2.0 + radius);
        SpriteLimits {
            bounds: if self.count == 0 { Bounds::EMPTY } else { bounds },
            radius,
            brightest: self.color.iter().map(|color| color.resolve(space).max_element()).fold(1.0, f32::max),
        }
    }
}

/// Interpolates linearly between `keys` that are spread evenly from 0 to 1.
#[inline]
fn along<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(keys: &[T], share: f32) -> T {
    let last = keys.len() - 1;
    let place = share * last as f32;
    let before = (place as u32 as usize).min(last);
    let part = place - before as f32;
    keys[before] * (1.0 - part) + keys[last.min(before + 1)] * part
}

/// SplitMix64 (Steele, Lea and Flood 2014). It is written out because a scene file keeps its
/// picture for good, which no crate's sequence promises.
struct Random(u64);

impl Random {
    #[inline]
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A random point whose coordinates are each from -1 to 1.
    #[inline]
    fn in_cube(&mut self) -> Vec3A {
        let bits = self.next();
        let thirds = UVec3::new(bits as u32, (bits >> 21) as u32, (bits >> 42) as u32) & 0x1f_ffff;
        (thirds.as_ivec3().as_vec3a() + 0.5) / 1_048_576.0 - 1.0
    }

    #[inline]
    fn in_ball(&mut self) -> Vec3A {
        loop {
            let point = self.in_cube();
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(emitter: &Emitter, time: f64) -> Vec<Sprite> {
        (0..emitter.count).map(emitter.particles(time, ColorSpace::Linear)).collect()
    }

    #[test]
    fn births_fill_the_box_and_velocities_the_ball_evenly() {
        let emitter = Emitter::default().with_count(40_000);
        let share = |sprites: &[Sprite], holds: &dyn Fn(Vec3, f32) -> bool| {
            let holding = sprites.iter().filter(|it| holds(it.position.into(), it.frame as f32 / 65536.0));
            holding.count() as f32 / sprites.len() as f32
        };
        let born = all(&emitter.clone().with_extent([2.0, 4.0, 8.0]), 3.3);
        assert_eq!(share(&born, &|at, _| at.abs().cmple(Vec3::new(1.0, 2.0, 4.0)).all()), 1.0);
        let corner = share(&born, &|at, _| at.x > 0.0 && at.y < -1.0 && at.z > 0.0);
        assert!((corner - 1.0 / 16.0).abs() < 0.005, "{corner}");

        let flung = all(&emitter.with_spread(2.0), -7.1);
        assert_eq!(share(&flung, &|at, age| at.length() <= 2.0 * age + 1e-4), 1.0);
        let inner = share(&flung, &|at, age| at.length() < age);
        let cap = share(&flung, &|at, age| at.y > age);
        assert!((inner - 1.0 / 8.0).abs() < 0.006 && (cap - 5.0 / 32.0).abs() < 0.006, "{inner} {cap}");
    }

    #[test]
    fn a_particle_keeps_its_own_numbers_all_its_life_and_the_next_has_others() {
        let emitter = Emitter::default().with_count(4).with_extent([1.0; 3]).with_spin(90.0);
        for start in [0.125, -1000.125, 86_400_000.125] {
            let [now, later, next] = [0.0, 0.5, 1.0].map(|wait| all(&emitter, start + wait));
            assert_eq!(now[3].position, later[1].position);
            assert!(
                (later[1].angle / now[3].angle - 5.0).abs() < 1e-4 && later[1].angle.abs() <= 90.0 * 0.625
            );
            assert!(next.iter().all(|new| now.iter().all(|old| old.position != new.position)));
        }
        assert_ne!(all(&emitter, 0.0), all(&emitter.with_seed(1), 0.0));
    }

    #[test]
    fn the_limits_hold_every_particle_closely() {
        let emitter = Emitter::default().with_count(20_000).with_lifetime(3.0).with_size([0.0, 0.2]);
        let fountain =
            emitter.with_velocity([1.0, 5.0, 0.0]).with_acceleration([0.0, -4.0, 0.0]).with_spread(0.5);
        let (limits, sprites) = (fountain.limits(ColorSpace::Linear), all(&fountain, 1.0));
        let reached = Bounds::around(sprites.iter().map(|sprite| sprite.position.into()));
        assert_eq!(limits.bounds.union(reached), limits.bounds);
        assert_eq!(limits.bounds.intersection(reached.grown(Vec3::splat(0.5))), limits.bounds);
    }
}
