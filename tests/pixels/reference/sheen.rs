//! The sheen lobe of `KHR_materials_sheen`: the "Charlie" distribution and visibility of Estevez and Kulla (2017).

use std::f64::consts::TAU;

use glam::DVec3;

use super::environment::{direction, mean, tangent_frame};

pub struct Sheen {
    alpha: f64,
}

impl Sheen {
    pub fn new(roughness: f64) -> Self {
        assert!(roughness >= 0.3, "the reference has too few samples for so narrow a sheen");
        Self { alpha: roughness * roughness }
    }

    /// The BRDF of a white sheen.
    pub fn brdf(&self, n: DVec3, l: DVec3, v: DVec3) -> f64 {
        let (cos_l, cos_v, cos_h) = (n.dot(l), n.dot(v).abs(), n.dot((l + v).normalize()));
        if cos_l <= 0.0 {
            return 0.0;
        }
        let sin_h = (1.0 - cos_h * cos_h).max(0.0).sqrt();
        let distribution = (2.0 + 1.0 / self.alpha) * sin_h.powf(1.0 / self.alpha) / TAU;
        distribution / ((1.0 + self.lambda(cos_v) + self.lambda(cos_l)) * 4.0 * cos_v * cos_l)
    }

    /// The light that a white sheen reflects toward `v`, when `radiance` arrives from each direction.
    pub fn reflect(&self, n: DVec3, v: DVec3, radiance: impl Fn(DVec3) -> DVec3) -> DVec3 {
        let frame = tangent_frame(n);
        TAU * mean(|point| {
            let l = frame * direction(point.x, point.y);
            self.brdf(n, l, v) * n.dot(l) * radiance(l)
        })
    }

    fn lambda(&self, cos: f64) -> f64 {
        let smoothness = (1.0 - self.alpha).powi(2);
        let between = |rough: f64, smooth: f64| rough + (smooth - rough) * smoothness;
        let (a, b, c) = (between(21.5473, 25.3245), between(3.82987, 3.32435), between(0.19823, 0.16801));
        let (d, e) = (between(-1.97760, -1.27393), between(-4.32054, -4.85967));
        let fit = |x: f64| a / (1.0 + b * x.max(0.0).powf(c)) + d * x + e;
        if cos < 0.5 { fit(cos).exp() } else { (2.0 * fit(0.5) - fit(1.0 - cos)).exp() }
    }
}
