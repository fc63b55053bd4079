//! Maps each blend mode to a form of shader output (see `shaders/lib/blend.glsl`) and a fixed-function state.

use ash::vk::{self, BlendFactor as Factor, BlendOp as Op};

use super::constants::*;
use crate::gpu::BlendState;
use crate::scene::{Blend, BlendFactor, BlendOp, Color, FogRule, FogShare, Surface};

type State = (Op, Factor, Factor);

pub const OVER: State = (Op::ADD, Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA);
const KEEP: State = (Op::ADD, Factor::ZERO, Factor::ONE);
pub const SUM: State = (Op::ADD, Factor::ONE, Factor::ONE);
/// Exact transparency stores a two-term form's second term as the fragment's own blend constant.
const TWO_TERMS: State = (Op::ADD, Factor::ONE, Factor::CONSTANT_COLOR);

#[derive(Clone, Copy, Debug)]
pub struct Blending {
    pub form: u32,
    pub fog_share: u32,
    pub fogged: bool,
    /// `None` disables blending.
    pub state: Option<BlendState>,
    pub constant: Color,
    /// Whether the surface is invisible when fully fogged over a background of the fog's colour.
    pub vanishes: bool,
}

/// One of the draws that fixed-function blending takes. Most blends take one.
#[derive(Clone, Copy)]
pub struct BlendDraw {
    pub state: Option<BlendState>,
    pub channels: vk::ColorComponentFlags,
    pub channel: u32,
    pub dual_source: bool,
}

const fn pack((op, src, dst): State) -> u32 {
    (op.as_raw() | src.as_raw() << 4 | dst.as_raw() << 8) as u32
}

const _: () = assert!(EQUATION_OVER == pack(OVER) | pack(OVER) << 12);

impl Blending {
    pub fn new(surface: &Surface, scene_has_fog: bool) -> Self {
        use FogShare::{All, Alpha};
        let fogged = scene_has_fog && surface.fog != FogRule::Off;
        let auto = fogged && surface.fog == FogRule::Auto;
        let both = |color, alpha| Some(BlendState { color, alpha });
        // `share` is the fraction of in-scattered light that makes the surface vanish in fog, if any does.
        let (form, share, state) = match surface.blend {
            _ if surface.transmits => (FORM_GLASS, None, both(TWO_TERMS, OVER)),
            Blend::Opaque => (FORM_OPAQUE, Some(All), None),
            Blend::Alpha => (FORM_OVER, Some(All), both(OVER, OVER)),
            Blend::Premultiplied => (FORM_STRAIGHT, Some(Alpha), both(OVER, OVER)),
            Blend::Additive => (FORM_ADDITIVE, Some(FogShare::None), both(SUM, KEEP)),
            Blend::Subtract => (
                FORM_ADDITIVE,
                Some(FogShare::None),
                both((Op::REVERSE_SUBTRACT, Factor::ONE, Factor::ONE), KEEP),
            ),
            Blend::Multiply if auto => (FORM_FOGGED_MULTIPLY, Some(All), both(TWO_TERMS, KEEP)),
            Blend::Multiply => {
                (FORM_MULTIPLICATIVE, None, both((Op::ADD, Factor::ZERO, Factor::SRC_COLOR), KEEP))
            }
            Blend::Screen if auto => (FORM_FOGGED_SCREEN, Some(FogShare::None), both(TWO_TERMS, KEEP)),
            Blend::Screen => {
                (FORM_ADDITIVE, None, both((Op::ADD, Factor::ONE, Factor::ONE_MINUS_SRC_COLOR), KEEP))
            }
            Blend::Min => (FORM_STRAIGHT, Some(All), both((Op::MIN, Factor::ONE, Factor::ONE), KEEP)),
            Blend::Max => (FORM_STRAIGHT, Some(All), both((Op::MAX, Factor::ONE, Factor::ONE), KEEP)),
            Blend::Equation(equation) => {
                let state = both(in_vulkan(equation.color_state()), in_vulkan(equation.alpha_state()));
                (FORM_STRAIGHT, equation.fog_share(), state)
            }
        };
        let used_share = share.filter(|_| auto).unwrap_or(All);
        let fog_share = match used_share {
            // Glass fogs itself, and reads the share as whether the material has an alpha.
            _ if surface.transmits && surface.blend != Blend::Opaque => SHARE_ALPHA,
            All => SHARE_ALL,
            Alpha => SHARE_ALPHA,
            FogShare::None => SHARE_NONE,
        };
        let constant =
            if let Blend::Equation(equation) = surface.blend { equation.constant } else { Color::WHITE };
        let vanishes = fogged && (surface.transmits || share == Some(used_share));
        Self { form, fog_share, fogged, state, constant, vanishes }
    }

    /// Refracting glass composites what lies behind it in its shader, so blending is disabled.
    pub fn refracted(self) -> Self {
        Self { form: FORM_REFRACTED, state: None, ..self }
    }

    /// Whether the result is `color + kept * destination`, with a separate `kept` for each channel.
    fn has_two_terms(&self) -> bool {
        self.form >= FORM_FOGGED_MULTIPLY
    }

    pub fn draws(&self, has_dual_source: bool) -> Vec<BlendDraw> {
        let all_channels = BlendDraw {
            state: self.state,
            channels: vk::ColorComponentFlags::RGBA,
            channel: 0,
            dual_source: false,
        };
        let Some(state) = self.state.filter(|_| self.has_two_terms()) else { return vec![all_channels] };
        let keeping = |factor| Some(BlendState { color: (Op::ADD, Factor::ONE, factor), ..state });
        if has_dual_source {
            return vec![BlendDraw { state: keeping(Factor::SRC1_COLOR), dual_source: true, ..all_channels }];
        }
        // Channels do not mix, so one draw for each gives the same picture, however faces overlap.
        let one_channel = |channel: u32| BlendDraw {
            state: keeping(Factor::SRC_ALPHA),
            channels: vk::ColorComponentFlags::from_raw(1 << channel),
            channel,
            dual_source: false,
        };
        (0..if state.alpha == KEEP { 3_u32 } else { 4 }).map(one_channel).collect()
    }

    /// The state as `blend` in `shaders/lib/blend.glsl` reads it.
    pub fn packed(&self) -> u32 {
        self.state.map_or(0, |state| pack(state.color) | pack(state.alpha) << 12)
    }
}

fn in_vulkan((op, src, dst): (BlendOp, BlendFactor, BlendFactor)) -> State {
    let factor = |factor| match factor {
        BlendFactor::Zero => Factor::ZERO,
        BlendFactor::One => Factor::ONE,
        BlendFactor::SrcColor => Factor::SRC_COLOR,
        BlendFactor::OneMinusSrcColor => Factor::ONE_MINUS_SRC_COLOR,
        BlendFactor::DstColor => Factor::DST_COLOR,
        BlendFactor::OneMinusDstColor => Factor::ONE_MINUS_DST_COLOR,
        BlendFactor::SrcAlpha => Factor::SRC_ALPHA,
        BlendFactor::OneMinusSrcAlpha => Factor::ONE_MINUS_SRC_ALPHA,
        BlendFactor::DstAlpha => Factor::DST_ALPHA,
        BlendFactor::OneMinusDstAlpha => Factor::ONE_MINUS_DST_ALPHA,
        BlendFactor::ConstantColor => Factor::CONSTANT_COLOR,
        BlendFactor::OneMinusConstantColor => Factor::ONE_MINUS_CONSTANT_COLOR,
        BlendFactor::ConstantAlpha => Factor::CONSTANT_ALPHA,
        BlendFactor::OneMinusConstantAlpha => Factor::ONE_MINUS_CONSTANT_ALPHA,
        BlendFactor::SrcAlphaSaturate => Factor::SRC_ALPHA_SATURATE,
    };
    match op {
        BlendOp::Add => (Op::ADD, factor(src), factor(dst)),
        BlendOp::Subtract => (Op::SUBTRACT, factor(src), factor(dst)),
        BlendOp::ReverseSubtract => (Op::REVERSE_SUBTRACT, factor(src), factor(dst)),
        BlendOp::Min => (Op::MIN, Factor::ONE, Factor::ONE),
        BlendOp::Max => (Op::MAX, Factor::ONE, Factor::ONE),
    }
}
