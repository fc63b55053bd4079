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
        let has_fog = self.world_fog().is_some() || self.has_atmosphere();
        let holes = (has_fog && !backdrop.fill)
            .then(|| backdrop.filled().share_of_holes)
            .filter(|&share| share > 0.002);
        let holes = holes.map(|share| {
            format!(
                "{:.1}% of `backdrop.depth` are holes, which lie at `camera.far` and so are all fog; set `backdrop.fill` to true",
                100.0 * share
            )
        });
        stretched.into_iter().chain(depths).chain(holes).collect()
    }
}
