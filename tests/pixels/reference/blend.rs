//! The table of presets, and fixed-function blending.

use fogbank::{Blend, BlendFactor, BlendOp, ColorSpace, Equation, FogRule};
use glam::DVec4;

use super::{Haze, Surface, color};

/// What the target keeps of `value`.
pub fn stored(value: DVec4, space: ColorSpace) -> DVec4 {
    if space == ColorSpace::Gamma { value.clamp(DVec4::ZERO, DVec4::ONE) } else { value }
}

pub fn blend(surface: &Surface, source: DVec4, haze: Haze, behind: DVec4, space: ColorSpace) -> DVec4 {
    let source = stored(source, space);
    let fogged = |source: DVec4, haze: Haze| stored(haze.over(source.truncate()).extend(source.w), space);
    // Without fog, the `auto` column of the table becomes the plain one.
    let (source, haze) = match surface.fog {
        FogRule::Auto => (source, haze),
        FogRule::Classic => (fogged(source, haze), Haze::NONE),
        _ => (source, Haze::NONE),
    };
    let (s, a, d, t, l) = (source.truncate(), source.w, behind.truncate(), haze.clearness, haze.light);
    let (seen, covered) = (fogged(source, haze).truncate(), a + (1.0 - a) * behind.w);
    let m = 1.0 - a + a * s;
    let result = match surface.blend {
        Blend::Opaque => seen.extend(1.0),
        Blend::Alpha => (a * seen + (1.0 - a) * d).extend(covered),
        Blend::Premultiplied => (t * s + a * l + (1.0 - a) * d).extend(covered),
        Blend::Additive => (d + a * t * s).extend(behind.w),
        Blend::Subtract => (d - a * t * s).extend(behind.w),
        Blend::Multiply => (m * d + (1.0 - m) * l).extend(behind.w),
        Blend::Screen => (d + a * s * (t + l - d)).extend(behind.w),
        Blend::Min => seen.min(d).extend(behind.w),
        Blend::Max => seen.max(d).extend(behind.w),
        Blend::Equation(equation) => fixed_function(&equation, source, behind, space),
        other => panic!("the reference has no {other:?}"),
    };
    stored(result, space)
}

fn fixed_function(equation: &Equation, s: DVec4, d: DVec4, space: ColorSpace) -> DVec4 {
    let constant = stored(color(equation.constant, space), space);
    let factor = |factor| match factor {
        BlendFactor::Zero => DVec4::ZERO,
        BlendFactor::One => DVec4::ONE,
        BlendFactor::SrcColor => s,
        BlendFactor::OneMinusSrcColor => 1.0 - s,
        BlendFactor::DstColor => d,
        BlendFactor::OneMinusDstColor => 1.0 - d,
        BlendFactor::SrcAlpha => DVec4::splat(s.w),
        BlendFactor::OneMinusSrcAlpha => DVec4::splat(1.0 - s.w),
        BlendFactor::DstAlpha => DVec4::splat(d.w),
        BlendFactor::OneMinusDstAlpha => DVec4::splat(1.0 - d.w),
        BlendFactor::ConstantColor => constant,
        BlendFactor::OneMinusConstantColor => 1.0 - constant,
        BlendFactor::ConstantAlpha => DVec4::splat(constant.w),
        BlendFactor::OneMinusConstantAlpha => DVec4::splat(1.0 - constant.w),
        BlendFactor::SrcAlphaSaturate => DVec4::splat(s.w.min(1.0 - d.w)).with_w(1.0),
        other => panic!("the reference has no {other:?}"),
    };
    let combine = |op, src, dst| match op {
        BlendOp::Add => s * factor(src) + d * factor(dst),
        BlendOp::Subtract => s * factor(src) - d * factor(dst),
        BlendOp::ReverseSubtract => d * factor(dst) - s * factor(src),
        BlendOp::Min => s.min(d),
        BlendOp::Max => s.max(d),
        other => panic!("the reference has no {other:?}"),
    };
    let Equation { op, src, dst, alpha_op, alpha_src, alpha_dst, .. } = *equation;
    let alpha = combine(alpha_op.unwrap_or(op), alpha_src.unwrap_or(src), alpha_dst.unwrap_or(dst)).w;
    combine(op, src, dst).with_w(alpha)
}
