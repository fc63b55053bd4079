//! Particles, each a pure function of its emitter, its number and the time.

use std::f32::consts::PI;
use std::ops::{Add, Mul};

use glam::{DVec3, UVec3, Vec2, Vec3, Vec3A, Vec4};

use super::{Bounds, Color, ColorSpace, Emitter, EmitterShape, Sprite, SpriteLimits};

impl Emitter {
    /// Returns a function from a slot, below `most_alive`, to its particle at `time`, if one is alive. Slot 0 has the oldest.
    /// Positions are relative to the emitter.
    pub(crate) fn particles(&self, time: f64, space: ColorSpace) -> impl Fn(u32) -> Option<Sprite> + Sync {
        let resolved = |colors: &[Color]| Vec::from_iter(colors.iter().map(|color| color.resolve(space)));
        let (colors, other_colors): (Vec<Vec4>, _) = (resolved(&self.color), resolved(&self.other_color));
        let (birth_of, seed) = (self.births(time), Random(self.seed.into()).next());
        let varies = self.lifetime_spread + self.size_spread > 0.0 || !other_colors.is_empty();
        move |slot| {
            let (number, longest_life) = birth_of(slot)?;
            let age = longest_life * self.lifetime;
            let mut random = Random(Random(seed ^ number as u64).next());
            let (in_cube, spin) = (random.in_cube(), random.in_cube().x * self.spin);
            let mut velocity = Vec3A::from(self.velocity);
            if self.spread > 0.0 {
                velocity += random.in_ball() * self.spread;
            }

            // These have a sequence of their own, so that one key does not change what the others draw.
            let draw = |salt: u64| Random(Random(!seed ^ number as u64).next() ^ salt);
            let (in_shape, direction) = match self.shape {
                EmitterShape::Box if self.outward == 0.0 => (in_cube, Vec3A::ZERO),
                EmitterShape::Box => (in_cube, in_cube.normalize_or_zero()),
                EmitterShape::Sphere => [draw(0).on_sphere(); 2].into(),
                EmitterShape::Ring => {
                    let Vec2 { x, y: z } = Vec2::from_angle(in_cube.x * PI);
                    (Vec3A::new(x, in_cube.y, z), Vec3A::new(x, 0.0, z))
                }
            };
            velocity += direction * self.outward;
            if self.velocity_spread != [0.0; 3] {
                velocity += draw(1).in_cube() * Vec3A::from(self.velocity_spread);
            }
            let [shorter, smaller, mix] =
                if varies { (draw(2).in_cube() * 0.5 + 0.5).into() } else { [0.0; 3] };

            let life = longest_life / (1.0 - shorter * self.lifetime_spread);
            let mut position = in_shape * Vec3A::from(self.extent) / 2.0 + self.flight(velocity, age);
            if !self.path.is_empty() {
                position += (self.place_at(time - f64::from(age)) - self.place()).as_vec3a();
            }
            let color = along(&colors, life.min(1.0));
            (life <= 1.0).then(|| Sprite {
                position: position.into(),
                size: [along(&self.size, life) * (1.0 - smaller * self.size_spread); 2],
                angle: spin * age,
                color: if other_colors.is_empty() {
                    color
                } else {
                    color.lerp(along(&other_colors, life), mix)
                }
                .into(),
                frame: ((life * Self::LIFE_STEPS as f32 + 0.5) as u32).min(Self::LIFE_STEPS - 1),
            })
        }
    }

    /// Returns a function from a slot to its particle's number, and its age as a share of `lifetime`.
    fn births(&self, time: f64) -> impl Fn(u32) -> Option<(i64, f32)> + Sync {
        // Particles are born in batches at even steps from the start: one by one, or a whole burst.
        let (start, lifetime) = (self.start.map_or(0.0, f64::from), f64::from(self.lifetime));
        let (per_batch, per_lifetime) = match self.burst {
            false => (1, f64::from(self.count)),
            true if self.interval > 0.0 => (self.count, lifetime / f64::from(self.interval)),
            true => (self.count, 1.0),
        };
        let batch_at = |time: f64| ((time - start) / lifetime * per_lifetime).clamp(-1e18, 1e18);
        let first = if self.burst || self.start.is_some() { 0 } else { i64::MIN };
        let end = match self.end {
            _ if self.burst && self.interval == 0.0 => 1,
            end => end.map_or(i64::MAX, |end| batch_at(end.into()).ceil() as i64),
        };
        let (now, last_slot) = (batch_at(time), (self.most_alive() as u32).saturating_sub(1));
        let (newest, since_birth) = (now.floor() as i64, (now - now.floor()) as f32);
        move |slot| {
            let younger = (last_slot - slot) / per_batch;
            let (batch, life) =
                (newest - i64::from(younger), (younger as f32 + since_birth) / per_lifetime as f32);
            let number = batch.wrapping_mul(per_batch.into()).wrapping_add((slot % per_batch).into());
            (first..end).contains(&batch).then_some((number, life))
        }
    }

    /// How far a particle that is born with `velocity` gets in `age` seconds.
    #[inline]
    fn flight(&self, velocity: Vec3A, age: f32) -> Vec3A {
        let (acceleration, decay) = (Vec3A::from(self.acceleration), f64::from(self.drag * age));
        if decay < 1e-5 {
            return (velocity + acceleration * (age / 2.0)) * age;
        }
        // The solution of x'' = acceleration - drag · x'.
        let kept = -(-decay).exp_m1() / decay;
        (velocity * kept as f32 + acceleration * age * ((1.0 - kept) / decay) as f32) * age
    }

    /// Where the tracks of a `trail` have the emitter at `time`.
    fn place_at(&self, time: f64) -> DVec3 {
        self.path.iter().fold(self.place(), |mut place, (track, axis)| {
            for (index, axis) in axis.map_or(0..3, |axis| axis..axis + 1).enumerate() {
                place[axis] = track.number_at(time, index, ColorSpace::Linear);
            }
            place
        })
    }

    /// Limits that hold for every particle at all times. The bounds are relative to the emitter's position.
    pub(crate) fn limits(&self, space: ColorSpace) -> SpriteLimits {
        let radius = Sprite::default().with_size([self.size.iter().copied().fold(0.0, f32::max); 2]).radius();
        let outward = Vec3A::splat(self.outward.abs());
        let outward = if self.shape == EmitterShape::Ring { outward.with_y(0.0) } else { outward };
        let spread = outward + self.spread + Vec3A::from(self.velocity_spread);
        let paths = [-spread, spread].into_iter().flat_map(|spread| {
            let velocity = Vec3A::from(self.velocity) + spread;
            // Along each axis, a path is at its furthest at either end, or where it turns.
            let turn = |axis: usize| {
                let without_drag = (-velocity[axis] / self.acceleration[axis]).max(0.0);
                let age = if self.drag > 0.0 {
                    (self.drag * without_drag).ln_1p() / self.drag
                } else {
                    without_drag
                };
                age.min(self.lifetime)
            };
            [0.0, turn(0), turn(1), turn(2), self.lifetime].map(|age| self.flight(velocity, age).into())
        });
        let flown = Bounds::around(paths).grown(Vec3::from(self.extent).abs() / 2.0 + radius);
        // A track never overshoots its keyframes. Only a track that repeats does not reach its last one.
        let times =
            self.path.iter().flat_map(|(track, _)| &track.times).flat_map(|&time| [time, time - 1e-6]);
        let bounds =
            times.fold(flown, |bounds, time| bounds.union(flown.moved(self.place_at(time) - self.place())));
        let colors = self.color.iter().chain(&self.other_color);
        SpriteLimits {
            bounds: if self.count == 0 { Bounds::EMPTY } else { bounds },
            radius,
            brightest: colors.map(|color| color.resolve(space).max_element()).fold(1.0, f32::max),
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

    /// A random point at distance 1, with every direction as likely.
    #[inline]
    fn on_sphere(&mut self) -> Vec3A {
        let [height, turn, _] = self.in_cube().to_array();
        let ring = Vec2::from_angle(turn * PI) * (1.0 - height * height).sqrt();
        Vec3A::new(ring.x, height, ring.y)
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
        (0..emitter.most_alive() as u32).filter_map(emitter.particles(time, ColorSpace::Linear)).collect()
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
    fn births_keep_between_the_start_and_the_end_and_bursts_overlap() {
        let counts =
            |emitter: Emitter| [0.9, 1.01, 1.55, 2.5, 3.55, 9.0].map(|time| all(&emitter, time).len());
        let stream = Emitter::default().with_count(10).with_start(1.0);
        assert_eq!(counts(stream.clone().with_end(3.0)), [0, 1, 6, 10, 4, 0]);
        assert_eq!(counts(stream.clone().with_burst(true)), [0, 10, 10, 0, 0, 0]);
        assert_eq!(counts(stream.with_burst(true).with_interval(0.4).with_end(3.1)), [0, 10, 20, 20, 20, 0]);
    }

    #[test]
    fn drag_agrees_with_small_steps_of_the_equation_of_motion() {
        for drag in [1e-7, 0.01, 1.5, 40.0] {
            let (mut velocity, acceleration, mut place) =
                (DVec3::new(3.0, 5.0, 0.0), DVec3::new(0.0, -9.0, 1.0), DVec3::ZERO);
            let burst = Emitter::default().with_burst(true).with_lifetime(3.0).with_drag(drag);
            let emitter = burst.with_velocity(velocity.as_vec3()).with_acceleration(acceleration.as_vec3());
            for _ in 0..200_000 {
                velocity += (acceleration - f64::from(drag) * velocity) * 1e-5;
                place += velocity * 1e-5;
            }
            let found = Vec3::from(all(&emitter, 2.0)[0].position);
            assert!(found.abs_diff_eq(place.as_vec3(), 1e-3), "{drag}: {found} is not {place}");
        }
    }

    #[test]
    fn shapes_and_spreads_are_filled_evenly() {
        let burst = Emitter::default().with_count(20_000).with_burst(true).with_lifetime(2.0);
        let share = |emitter: Emitter, time, holds: &dyn Fn(&Sprite, Vec3) -> bool| {
            all(&emitter, time).iter().filter(|it| holds(it, it.position.into())).count() as f32 / 20_000.0
        };
        let shell = burst.clone().with_shape(EmitterShape::Sphere).with_extent([2.0; 3]).with_outward(3.0);
        let ring = shell.clone().with_shape(EmitterShape::Ring).with_extent([2.0, 0.0, 2.0]);
        let red_to_blue = burst.clone().with_color([[1.0, 0.0, 0.0]]).with_other_color([[0.0, 0.0, 1.0]]);
        for (found, expected) in [
            (share(shell.clone(), 1.0, &|_, at| (at.length() - 4.0).abs() < 1e-4), 1.0),
            (share(shell, 1.0, &|_, at| at.x > 2.0), 0.25),
            (share(ring.clone(), 1.0, &|_, at| at.y == 0.0 && (at.length() - 4.0).abs() < 1e-4), 1.0),
            (share(ring, 1.0, &|_, at| at.z > 2.0), 1.0 / 3.0),
            (
                share(burst.clone().with_velocity_spread([0.0, 4.0, 1.0]), 1.0, &|_, at| {
                    at.x == 0.0 && at.y > 2.0
                }),
                0.25,
            ),
            (share(burst.clone().with_lifetime_spread(0.5), 1.25, &|_, _| true), 0.75),
            (share(burst.with_size_spread(0.8), 1.0, &|it, _| it.size[0] < 0.4), 0.25),
            (share(red_to_blue, 1.0, &|it, _| it.color[2] > 0.9 && it.color[0] < 0.1), 0.1),
        ] {
            assert!((found - expected).abs() < 0.012, "{found} is not {expected}");
        }
    }

    #[test]
    fn the_limits_hold_the_particles_of_random_emitters() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..300 {
            let mut vector = || [(); 3].map(|()| random.f32() * 6.0 - 3.0);
            let [drag, outward, spread] = vector();
            let emitter = (Emitter::default().with_size([0.01]).with_lifetime(2.5).with_drag(drag.max(0.0)))
                .with_shape([EmitterShape::Box, EmitterShape::Sphere, EmitterShape::Ring][round % 3])
                .with_outward(outward.min(1.0))
                .with_spread(spread.max(0.0))
                .with_velocity_spread(vector().map(|it| it.max(0.0)))
                .with_extent(vector().map(f32::abs))
                .with_velocity(vector())
                .with_acceleration(vector());
            let bounds = emitter.limits(ColorSpace::Linear).bounds;
            let reached = Bounds::around(all(&emitter, 1.0).iter().map(|sprite| sprite.position.into()));
            assert_eq!(bounds.union(reached), bounds, "{emitter:?}");
        }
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
