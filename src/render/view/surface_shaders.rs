//! Chooses the shader variants and specialization of one primitive, for any pass that shades it.

use ash::vk;

use crate::gpu::{GraphicsState, VertexStream};
use crate::render::pipeline::constants::*;
use crate::render::pipeline::shaders;
use crate::render::pipeline::{LayoutKey, PipelineKey, Program, SetKind, Specialization};
use crate::render::resources::{Attribute, Instance};
use crate::render::snapshot::Primitive;
use crate::scene::{Cull, Fade, Shading, StageOp, Topology};

/// The configuration of the shaders that include `vertex.glsl` and `fragment_surface.glsl`.
pub struct SurfaceShaders<'a> {
    primitive: &'a Primitive<'a>,
    pub specialization: Specialization,
    layout: LayoutKey,
    /// The `FULL` switch: the surface needs attributes or code that plain surfaces do without.
    full: bool,
}

impl<'a> SurfaceShaders<'a> {
    /// Adds the features that `primitive` uses to `view`, and clears those that it ignores, to share more pipelines.
    pub fn new(primitive: &'a Primitive<'a>, mut view: Specialization, layout: LayoutKey) -> Self {
        let (surface, geometry, maps) = (&primitive.surface, &primitive.part.geometry, primitive.maps());
        let lit = surface.shading != Shading::Unlit;
        // Only the compute passes that fill 3D images evaluate the fog's density.
        (view.fog_noise, view.volume_noise, view.density_maps, view.transfer_functions) = (0, 0, 0, 0);
        if !primitive.blending.fogged {
            (view.fog_by_depth, view.fog_stage, view.scatter, view.marched, view.shaped) =
                (0, STAGE_PIXEL, 0, 0, 0);
            view.unfogged = view.self_shadow & u32::from(lit);
            if view.unfogged == 0 {
                (view.fog_mode, view.volume_count) = (FOG_NONE, 0);
            }
        }
        if !lit && view.scatter == 0 {
            view = Specialization {
                light_class: 0,
                local_lights: 0,
                classic_lights: 0,
                ..view.without_shadows()
            };
        }
        let [stage_1_op, stage_2_op, stage_3_op] = [0, 1, 2]
            .map(|index| op_constant(surface.stages.get(index).map(|stage| stage.op).unwrap_or_default()));
        let [_, _, normal_map, ..] = maps;
        let (pbr, glass) = (surface.shading == Shading::Pbr, primitive.refracts());
        if !pbr && surface.shading != Shading::Phong {
            (view.environment, view.occluded) = (0, 0);
        }
        // Glass is drawn over an opaque surface that writes no depth, so the refraction view must keep it.
        if surface.is_opaque() && !surface.depth_write {
            view.peeled = 0;
        }
        let physical = view.environment + view.peeled > 0 || glass || primitive.has_layers();
        let has_layer = |strength: f32| u32::from(pbr && strength > 0.0);
        let specialization = Specialization {
            shading: match surface.shading {
                Shading::Unlit => SHADING_UNLIT,
                Shading::Phong => SHADING_PHONG,
                Shading::Pbr => SHADING_PBR,
                Shading::Direct3d9 => SHADING_DIRECT3D9,
            },
            specular: (matches!(surface.shading, Shading::Phong | Shading::Direct3d9)
                && !surface.specular.is_black())
            .into(),
            emissive: (lit && !surface.emissive.is_black()).into(),
            uv_transforms: primitive.maps_where(|map| primitive.transforms_uvs(map)),
            second_uvs: primitive.maps_where(|map| map.uv_set != 0),
            normals: (lit && !geometry.vertices.normals.is_empty()).into(),
            vertex_color_form: match geometry.attributes.has_srgb_colors && view.gamma == 0 {
                _ if geometry.vertices.colors.is_empty() => COLORS_NONE,
                false => COLORS_PLAIN,
                true => COLORS_SRGB,
            },
            tinted: primitive.max_tint.is_some().into(),
            sized_points: (geometry.attributes.topology == Topology::Points).into(),
            sprites: primitive.sprites.is_some().into(),
            soft: match surface.blend.fade().filter(|_| surface.soft > 0.0) {
                None => SOFT_NONE,
                Some(Fade::Alpha) => SOFT_ALPHA,
                Some(Fade::ToBlack) => SOFT_TO_BLACK,
                Some(Fade::ToGrey) => SOFT_TO_GREY,
                Some(Fade::ToWhite) => SOFT_TO_WHITE,
            },
            biased: (surface.depth_bias != 0.0).into(),
            // Direct3D lights both sides alike.
            back_faces: (lit
                && surface.cull != Cull::Back
                && surface.shading != Shading::Direct3d9
                && primitive.sprites.is_none())
            .into(),
            cut_out: surface.alpha_cutoff.is_some().into(),
            form: primitive.blending.form,
            fog_share: primitive.blending.fog_share,
            stage_1_op,
            stage_2_op,
            stage_3_op,
            physical: physical.into(),
            metal: (physical && pbr && surface.metallic > 0.0).into(),
            own_fresnel: (pbr && primitive.has_own_fresnel()).into(),
            clearcoat: has_layer(surface.clearcoat),
            sheen: (pbr && !surface.sheen_color.is_black()).into(),
            iridescence: has_layer(surface.iridescence),
            anisotropy: has_layer(surface.anisotropy),
            solid: surface.is_solid().into(),
            refracts: glass.into(),
            traced: view.traced & u32::from(glass),
            tints_on_both_faces: view.traced
                & u32::from(glass && maps[0].is_some() && primitive.is_closed_solid()),
            reflects: view.reflects * primitive.reflects,
            vertex_tangents: ((normal_map.is_some() || primitive.has_layers()) && primitive.has_tangents())
                .into(),
            two_channel_normals: normal_map
                .and_then(|map| map.pixels())
                .is_some_and(|it| it.lacks_blue)
                .into(),
            ..view.with_maps(maps)
        };
        let Specialization { vertex_color_form, tinted, uv_transforms, normal_map, soft, biased, .. } =
            specialization;
        let full =
            view.diffuse_light_grid + vertex_color_form + tinted + uv_transforms + normal_map + soft + biased
                > 0
                || specialization.second_uvs != 0
                || physical
                || primitive.part.is_deformed()
                || surface.shading == Shading::Direct3d9
                || specialization.fog_stage != STAGE_PIXEL
                || geometry.attributes.topology == Topology::Points;
        let layout = LayoutKey {
            material: SetKind::Material { maps: specialization.map_count },
            draw: draw_set(primitive),
            ..layout
        };
        Self { primitive, specialization, layout, full }
    }

    /// Adapts to the layers pass, which needs the normal, the alpha and the fog of lit and unlit surfaces alike.
    pub fn for_layers(self) -> Self {
        let primitive = self.primitive;
        let specialization = Specialization {
            shading: SHADING_UNLIT,
            specular: 0,
            emissive: 0,
            normals: (!primitive.part.geometry.vertices.normals.is_empty()).into(),
            back_faces: (primitive.surface.cull != Cull::Back && primitive.sprites.is_none()).into(),
            ..self.specialization
        };
        Self { specialization, full: true, ..self }
    }

    /// Takes the FULL variant if `is_needed`. Plain variants exist only for the commonest pipelines.
    pub fn full_if(self, is_needed: bool) -> Self {
        Self { full: self.full || is_needed, ..self }
    }

    /// Adapts to the tint pass, which needs only the surface's transmittance, and no lights or fog.
    pub fn seen_by_light(self) -> Self {
        let primitive = self.primitive;
        let specialization = Specialization {
            seen_by_light: 1,
            physical: 0,
            refracts: 0,
            shading: if primitive.surface.transmits { SHADING_PBR } else { SHADING_UNLIT },
            solid: self.specialization.solid & u32::from(primitive.part.geometry.is_closed()),
            soft: SOFT_NONE,
            biased: 0,
            ..self.specialization
        };
        Self { specialization, full: true, ..self }
    }

    pub fn attributes(&self) -> &'static [Attribute] {
        use Attribute::*;
        if self.full { &[Position, Normal, Uv, SecondUv, Color, Tangent] } else { &[Position, Normal, Uv] }
    }

    /// The pipeline that draws the surface with `fragment`. With `ranked`, that shader gets the instance's rank.
    pub fn key(
        &self,
        fragment: &'static shaders::Shader,
        own_switches: &[(&str, bool)],
        ranked: bool,
        state: GraphicsState,
    ) -> PipelineKey {
        let of_surface = [
            ("FULL", self.full),
            ("MSAA", self.specialization.samples > 1),
            ("DEFORMED", self.primitive.part.is_deformed()),
            ("RANKED", ranked),
        ];
        // The first value of a switch counts, so the pass's own take precedence.
        let switches = [own_switches, &of_surface].concat();
        let vertex =
            if self.primitive.sprites.is_some() { &shaders::SPRITE_VERT } else { &shaders::MESH_VERT };
        let program = Program::Graphics {
            vertex: vertex.with(&switches),
            fragment: Some(fragment.with(&switches)),
            state: with_vertex_input(
                state,
                self.primitive,
                self.attributes(),
                Instance::stream(ranked, self.full),
            ),
        };
        PipelineKey { program, specialization: self.specialization, layout: self.layout }
    }
}

fn op_constant(op: StageOp) -> u32 {
    match op {
        StageOp::Modulate => OP_MODULATE,
        StageOp::Modulate2x => OP_MODULATE_2X,
        StageOp::Modulate4x => OP_MODULATE_4X,
        StageOp::Add => OP_ADD,
        StageOp::AddSigned => OP_ADD_SIGNED,
        StageOp::BlendTextureAlpha => OP_BLEND_TEXTURE_ALPHA,
    }
}

pub fn draw_set(primitive: &Primitive) -> SetKind {
    match primitive.sprites {
        Some(_) => SetKind::Sprites,
        None if primitive.part.is_deformed() => SetKind::Deformed,
        None => SetKind::Unused,
    }
}

/// Adds the primitive's vertex streams and topology to `state`. Sprites have no vertex input.
pub fn with_vertex_input(
    state: GraphicsState,
    primitive: &Primitive,
    attributes: &[Attribute],
    per_instance: VertexStream,
) -> GraphicsState {
    if primitive.sprites.is_some() {
        return state;
    }
    let geometry = &primitive.part.geometry;
    let per_vertex = attributes.iter().map(|attribute| attribute.stream(geometry));
    let deforming = Instance::streams_for_deformation().into_iter().filter(|_| primitive.part.is_deformed());
    GraphicsState {
        streams: [per_instance].into_iter().chain(per_vertex).chain(deforming).collect(),
        topology: match geometry.attributes.topology {
            Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
            Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
            Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        },
        ..state
    }
}
