//! The G-buffer from which rays start: the normals, the roughness and the depth of the surface at each pixel.
//!
//! Shaders: `mesh.vert` and `surfaces.frag`.

use std::sync::Arc;

use ash::vk::ImageUsageFlags as Use;

use crate::Result;
use crate::gpu::{
    Attachment, DescriptorSet, Device, GraphicsState, ImageDescription, ImageView, Load, Pipeline,
    RasterState, Recorder, choose,
};
use crate::render::pipeline::constants::{REFLECTS_IN_COAT, SHADING_PBR};
use crate::render::pipeline::{LayoutKey, SetKind, Specialization, shaders};
use crate::render::resources::WORDS_FORMAT;
use crate::render::snapshot::Primitive;
use crate::render::view::{
    DrawList, DrawState, FrameContext, SurfaceShaders, ViewBlock, ViewImages, ViewPipelines,
    bind_before_clear, view_set,
};

#[derive(Clone)]
pub struct GBuffer {
    pub surfaces: Arc<ImageView>,
    pub depth: Arc<ImageView>,
}

impl GBuffer {
    pub fn new(device: &Arc<Device>, name: &str, size: [u32; 2]) -> Result<Self> {
        let new = |part: &str, format, usage| {
            ImageView::of_new_image(
                device,
                &format!("{name}: {part}"),
                ImageDescription::new(size, format, usage),
            )
        };
        Ok(Self {
            surfaces: new("surfaces", WORDS_FORMAT, Use::COLOR_ATTACHMENT | Use::SAMPLED)?,
            depth: new(
                "the surfaces' depth",
                choose::depth_format(&device.capabilities),
                Use::DEPTH_STENCIL_ATTACHMENT,
            )?,
        })
    }
}

pub struct GBufferPass {
    pub images: GBuffer,
    pub view_set: Arc<DescriptorSet>,
    draws: Arc<Vec<DrawList>>,
    /// See `Quirks::bind_before_clear`.
    bind_before_clear: Option<Arc<Pipeline>>,
}

impl GBufferPass {
    pub fn new(
        frame: &mut FrameContext,
        images: &GBuffer,
        uniforms: &ViewBlock,
        draws: Arc<Vec<DrawList>>,
    ) -> Result<Self> {
        Ok(Self {
            images: images.clone(),
            view_set: view_set(frame, SetKind::BASIC_VIEW, uniforms, &ViewImages::default())?,
            bind_before_clear: draws.iter().find_map(|list| bind_before_clear(frame, [list])),
            draws,
        })
    }

    pub fn record(&self, recorder: &mut Recorder) {
        let GBuffer { surfaces, depth } = &self.images;
        recorder.begin_pass("surfaces");
        self.bind_before_clear.iter().for_each(|pipeline| recorder.bind_pipeline(pipeline));
        let depth = Attachment { view: depth, load: Load::Clear([0.0; 4]), store: false };
        recorder.begin_rendering(
            surfaces.area(),
            &[Attachment::stored(surfaces, Load::Clear([0.0; 4]))],
            Some(depth),
        );
        self.draws.iter().for_each(|list| list.record(recorder, Some(&self.view_set), None));
        recorder.end_rendering();
        recorder.end_pass();
    }
}

impl ViewPipelines<'_> {
    /// The specialization with only the constants that affect geometry and colour space.
    pub(super) fn unlit(&self) -> Specialization {
        let Specialization { orthographic, up_axis, mirrored, gamma, .. } = self.specialization;
        Specialization {
            orthographic,
            up_axis,
            mirrored,
            gamma,
            samples: 1,
            ..Specialization::new(&self.device.quirks)
        }
    }

    /// With `of_coat`, a surface whose clear coat reflects the scene writes the coat's normal and roughness.
    pub(super) fn g_buffer(&self, primitive: &Primitive, of_coat: bool) -> DrawState {
        let layout = LayoutKey { view: SetKind::BASIC_VIEW, ..LayoutKey::NO_SETS };
        let mut chosen = SurfaceShaders::new(primitive, self.unlit(), layout).full_if(true);
        // Materials that differ only in how they are lit share a pipeline.
        let is_coat = of_coat && primitive.reflects == REFLECTS_IN_COAT;
        let constants = chosen.specialization;
        chosen.specialization = Specialization {
            reflects: if is_coat { REFLECTS_IN_COAT } else { 0 },
            clearcoat: is_coat.into(),
            shading: if constants.shading == SHADING_PBR { SHADING_PBR } else { 0 },
            soft: 0,
            specular: 0,
            emissive: 0,
            physical: 0,
            metal: 0,
            own_fresnel: 0,
            sheen: 0,
            iridescence: 0,
            anisotropy: 0,
            ..constants
        };
        let state = GraphicsState {
            colors: vec![WORDS_FORMAT],
            depth: Some(choose::depth_format(self.device)),
            ..GraphicsState::default()
        };
        DrawState {
            pipelines: vec![chosen.key(&shaders::SURFACES_FRAG, &[], false, state)],
            attributes: chosen.attributes(),
            raster: RasterState { depth_test: true, depth_write: true, ..self.raster_state(primitive) },
            back_faces_first: false,
        }
    }
}
