//! Warns of a backdrop that does not suit the picture or the camera.

use crate::{Camera, Scene};

impl Scene {
    /// The warnings for drawing the backdrop with `camera`, in a picture of `size`.
    pub(crate) fn backdrop_warnings(&self, camera: &Camera, size: [u32; 2]) -> Vec<String> {
        let Some(backdrop) = &self.backdrop else { return Vec::new() };
        let ([width, height], aspect) =
            (backdrop.size(), |[width, height]: [u32; 2]| width as f32 / height as f32);
        let is_stretched = (aspect(size) / aspect(backdrop.size())).ln().abs() > 0.03;
        let stretched = is_stretched.then(|| {
            format!("the backdrop is stretched: it is {width}x{height}, and the picture has another shape")
        });
        let (near, far) = (camera.near, camera.far);
        let depths = match backdrop.median_depth() {
            None => Some("`backdrop.depth` has no depth above 0, so all of the backdrop lies at `camera.far`".to_owned()),
            Some(median) => (!(near..=far).contains(&median)).then(|| {
                format!(
                    "half of the backdrop lies outside `camera.near` and `camera.far` ({near} to {far}): its median \
                     depth is {median}; set `backdrop.depth_scale`, to 0.001 for millimetres, or move those"
                )
            }),
        };
        stretched.into_iter().chain(depths).collect()
    }
}
