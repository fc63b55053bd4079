//! The host's structs against the SPIR-V that reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::offset_of;

use ash::vk::ShaderStageFlags;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op};

use crate::gpu::specialize::bake;
use crate::render::culling::SpriteBlock;
use crate::render::film::FilmConstants;
use crate::render::inspect::{BlendStep, Record};
use crate::render::oit::{Counters, TileBlock, TileConstants};
use crate::render::pipeline::constants::MAX_SHADOWS;
use crate::render::pipeline::{SetKind, Specialization, shaders};
use crate::render::post::PresentConstants;
use crate::render::splats::{CompositeConstants, ProjectionConstants, SortConstants};
use crate::render::tracing::{HIT_BYTES, TraceConstants};
use crate::render::view::{
    LightBlock, MapBlock, MaterialBlock, NoiseBlock, ShadowBlock, ViewBlock, VolumeBlock,
};

/// For each member of a struct: its offset and its size.
type Layout = BTreeMap<String, (usize, usize)>;

macro_rules! host_layout {
    ($type:ty: $($field:ident)*) => {{
        let value: $type = bytemuck::Zeroable::zeroed();
        let members = [$((stringify!($field).into(), (offset_of!($type, $field), size_of_val(&value.$field)))),*];
        (Layout::from(members), size_of::<$type>())
    }};
}

/// The layout and the total size of each Rust struct, by its name in GLSL.
fn host_layouts() -> BTreeMap<&'static str, (Layout, usize)> {
    let view = host_layout!(ViewBlock: unread clip_from_offset background forward far right weight_distance down scatter
        fog_color fog_density fog_end fog_inverse_length fog_falloff height_in_fog inverse_size froxel_reach
        froxel_focus depth_range shift anisotropy ground_height ground_opacity ambient_luminance environment_rotation
        inverse_atlas_size panorama_size environment_scale environment_light inverse_environment_power
        fog_crowding column_width tiles_across external_depth light_count march_steps zeros fog_noise tile_size tile_inset froxel_slices
        subframe inverse_ground_fade ground_footprint unused fine_fog_threshold fine_fog_steps
        fog_extinction diffuse_light_scale fog_albedo ambient sky_mean sky_flow lattice_knots lattice_slopes lights volumes shadows);
    let light = host_layout!(LightBlock: position inverse_range_squared backward is_local color cone_scale specular
        cone_offset attenuation falloff);
    let material = host_layout!(MaterialBlock: unread color ambient shininess specular alpha_cutoff emissive metallic
        blend_constant roughness normal_scale occlusion_strength transmission equation ambient_tint
        last_filtered_level inverse_soft depth_bias ior thickness point_size ambient_reflectance specular_weight f0 clearcoat
        absorption clearcoat_roughness sheen_color sheen_roughness film_thickness iridescence iridescence_ior
        anisotropy_rotation anisotropy clearcoat_normal_scale maps);
    BTreeMap::from([
        ("View", view),
        ("Light", light),
        (
            "TraceConstants",
            host_layout!(TraceConstants: corner size index count share shares stride first_tile rays max_hits group),
        ),
        ("FilmConstants", host_layout!(FilmConstants: untoned_background exposure weight)),
        (
            "ProjectionConstants",
            host_layout!(ProjectionConstants: offset_from_capture tint eye size first count step rank antialiasing is_linear),
        ),
        (
            "SortConstants",
            host_layout!(SortConstants: tiles splats capacity pass buckets level level_start next_level_start),
        ),
        ("CompositeConstants", host_layout!(CompositeConstants: corner size round)),
        ("Material", material),
        ("Map", host_layout!(MapBlock: uv_transform frames wrap first_frame frame_rate has_mipmaps)),
        ("Sprite", host_layout!(SpriteBlock: offset angle color size frame rank)),
        (
            "Volume",
            host_layout!(VolumeBlock: volume_from_offset color density noise map_size map_start margin
            crowding is_box softness stride first_tile extinction anisotropy albedo map_floor transfer_row is_fire is_shaded
            skips_empty_cells),
        ),
        ("Noise", host_layout!(NoiseBlock: shift frequency amount)),
        (
            "Shadow",
            host_layout!(ShadowBlock: map_from_offset cascades nearest_depths texel inverse_side is_cascaded is_cube
            depth_range radius),
        ),
        (
            "Record",
            host_layout!(Record: surface fog_light transmittance source constant kept distance behind z slope
            depth_word tolerance kind rank covered above_cutoff is_front transmittance_rgb),
        ),
        ("BlendStep", host_layout!(BlendStep: source constant result shown kind equation padding)),
        ("Tile", host_layout!(TileBlock: corner width_and_pool_mask counters capacity)),
        ("PresentConstants", host_layout!(PresentConstants: corner size see_through)),
        (
            "TileConstants",
            host_layout!(TileConstants: tile vertex_rank_mask round round_steps exposure untoned_background),
        ),
        ("Counters", host_layout!(Counters: fragments unfinished rounds padding)),
    ])
}

struct Spirv(Module);

impl Spirv {
    fn all() -> impl Iterator<Item = Self> {
        let variants =
            shaders::ALL.iter().flat_map(|shader| shader.variants).filter(|bytes| !bytes.is_empty());
        variants.map(|bytes| Self(rspirv::dr::load_words(bytemuck::pod_collect_to_vec(bytes)).unwrap()))
    }

    /// What follows `start` in the name or annotation that begins so.
    fn said_of(&self, start: &[Operand]) -> Option<&Operand> {
        let mut remarks = self.0.debug_names.iter().chain(&self.0.annotations);
        remarks.find_map(|remark| match remark.operands.strip_prefix(start)? {
            [Operand::Decoration(_)] => None,
            [last] => Some(last),
            _ => None,
        })
    }

    fn name(&self, id: u32) -> Option<&str> {
        self.said_of(&[Operand::IdRef(id)]).map(Operand::unwrap_literal_string)
    }

    fn decoration(&self, id: u32, decoration: Decoration) -> Option<usize> {
        let value = self.said_of(&[Operand::IdRef(id), Operand::Decoration(decoration)])?;
        Some(value.unwrap_literal_bit32() as usize)
    }

    fn definition(&self, id: &Operand) -> &Instruction {
        self.0.types_global_values.iter().find(|value| value.result_id == Some(id.unwrap_id_ref())).unwrap()
    }

    fn size(&self, type_id: &Operand) -> usize {
        let definition = self.definition(type_id);
        let number = |operand: &Operand| operand.unwrap_literal_bit32() as usize;
        match (definition.class.opcode, &definition.operands[..]) {
            (Op::TypeFloat | Op::TypeInt, [bits, ..]) => number(bits) / 8,
            (Op::TypeVector | Op::TypeMatrix, [part, count]) => self.size(part) * number(count),
            (Op::TypeArray, [_, length]) => {
                let stride = self.decoration(type_id.unwrap_id_ref(), Decoration::ArrayStride).unwrap();
                stride * number(&self.definition(length).operands[0])
            }
            (Op::TypeStruct, _) => {
                let end = self.layout(definition).unwrap().values().map(|(offset, size)| offset + size).max();
                end.unwrap().next_multiple_of(16)
            }
            other => panic!("no size for {other:?}"),
        }
    }

    /// `None` for a struct that only lives inside a shader.
    fn layout(&self, definition: &Instruction) -> Option<Layout> {
        let members = definition.operands.iter().zip(0..).map(|(type_id, index)| {
            let member = [Operand::IdRef(definition.result_id?), Operand::LiteralBit32(index)];
            let offset = self.said_of(&[&member[..], &[Operand::Decoration(Decoration::Offset)]].concat())?;
            let name = self.said_of(&member)?.unwrap_literal_string();
            Some((name.into(), (offset.unwrap_literal_bit32() as usize, self.size(type_id))))
        });
        members.collect()
    }
}

#[test]
fn blocks_have_the_same_offsets_sizes_and_strides_on_both_sides() {
    let (host, mut checked) = (host_layouts(), BTreeSet::new());
    for spirv in Spirv::all() {
        let on_host = |id| host.get_key_value(spirv.name(id)?);
        for definition in &spirv.0.types_global_values {
            let id = definition.result_id.unwrap();
            if let Some(stride) = spirv.decoration(id, Decoration::ArrayStride)
                && let Some((name, (_, size))) = on_host(definition.operands[0].unwrap_id_ref())
            {
                assert_eq!(stride, *size, "the stride of {name}");
            }
            if definition.class.opcode == Op::TypeStruct
                && let Some((name, (expected, _))) = on_host(id)
                && let Some(layout) = spirv.layout(definition)
            {
                assert_eq!(&layout, expected, "{name}");
                checked.insert(name);
            }
        }
    }
    assert!(checked.into_iter().eq(host.keys()));
}

#[test]
fn the_host_knows_the_size_of_a_hit() {
    let strides = Spirv::all().flat_map(|spirv| {
        let arrays = spirv.0.types_global_values.iter().filter(|it| it.class.opcode == Op::TypeRuntimeArray);
        let of_hits = arrays.filter(|array| spirv.name(array.operands[0].unwrap_id_ref()) == Some("Hit"));
        Vec::from_iter(
            of_hits.map(|array| spirv.decoration(array.result_id.unwrap(), Decoration::ArrayStride)),
        )
    });
    assert_eq!(BTreeSet::from_iter(strides), [Some(HIT_BYTES as usize)].into());
}

#[test]
fn blocks_fit_the_least_limits_that_vulkan_promises() {
    assert!(size_of::<ViewBlock>().max(size_of::<MaterialBlock>()) <= 16 << 10);
    assert!(size_of::<TileConstants>() <= 128);
}

#[test]
fn the_fullest_view_leaves_a_material_some_of_the_sixteen_samplers_that_vulkan_promises() {
    let samplers = |set: SetKind| set.samplers(ShaderStageFlags::FRAGMENT);
    let view = |grids, screen_images, refraction_images| {
        samplers(SetKind::View { shadow_maps: MAX_SHADOWS, grids, screen_images, refraction_images })
    };
    // A material's five maps, its three stages and a transmission map, under one light with shadows.
    assert!(samplers(SetKind::BASIC_VIEW) + 9 <= 16);
    // Its five maps and two of its stages, under four.
    assert!(view(1, 1, 1) + 7 <= 16);
    // With traced glass: colour, normals, and roughness and metal.
    assert!(view(1, 3, 2) + 3 <= 16);
    // With the fog's shadows, tints and fine fog too, its colour.
    assert!(view(3, 4, 2) < 16);
}

#[test]
fn baking_leaves_nothing_to_specialize() {
    for bytes in shaders::ALL.iter().flat_map(|shader| shader.variants).filter(|bytes| !bytes.is_empty()) {
        let baked = bake(&bytemuck::pod_collect_to_vec(bytes), &Specialization::default().constants());
        let values = rspirv::dr::load_words(baked).unwrap().types_global_values;
        assert_eq!(values.iter().find(|value| value.class.opname.starts_with("SpecConstant")), None);
    }
}

#[test]
fn specialization_constants_have_the_ids_of_their_fields() {
    let listing = format!("{:#?}", Specialization::default());
    let fields: Vec<_> = listing.lines().filter_map(|line| Some(line.split_once(':')?.0.trim())).collect();
    let mut checked = BTreeSet::new();
    for spirv in Spirv::all() {
        for id in spirv.0.types_global_values.iter().filter_map(|value| value.result_id) {
            // Only the small modules keep the names of their constants.
            if let Some((index, name)) = spirv.decoration(id, Decoration::SpecId).zip(spirv.name(id)) {
                assert_eq!(name.to_lowercase(), fields[index]);
                checked.insert(index);
            }
        }
    }
    assert_eq!(checked.len(), fields.len());
}
