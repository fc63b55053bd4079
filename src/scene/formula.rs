//! Blends, written out as arithmetic.

use super::{Blend, BlendFactor, BlendOp, Equation, FogRule, FogShare};

pub(crate) const LEGEND: &str = "S: the surface's colour, of alpha a. D: what lies behind.\nT: the share that fog lets through. L: the light it adds.";

/// The colour that blending leaves, without fog and with it.
#[cfg(any(feature = "viewer", test))]
pub(crate) fn blend(blend: Blend, rule: FogRule) -> String {
    let fogged = if rule == FogRule::Off { "the same".to_owned() } else { in_fog(blend, rule) };
    let both = format!("clear:  {}\nin fog: {fogged}", in_fog(blend, FogRule::Off));
    match blend {
        Blend::Equation(equation) => format!("{both}\nalpha:  {}", combine(equation.alpha_state(), true)),
        _ => both,
    }
}

/// The colour that blending leaves under `rule`.
pub(crate) fn in_fog(blend: Blend, rule: FogRule) -> String {
    let (clear, auto) = match blend {
        Blend::Opaque => ("S", "T·S + L"),
        Blend::Alpha => ("a·S + (1-a)·D", "a·(T·S + L) + (1-a)·D"),
        Blend::Premultiplied => ("S + (1-a)·D", "T·S + a·L + (1-a)·D"),
        Blend::Additive => ("D + a·S", "D + a·T·S"),
        Blend::Subtract => ("D - a·S", "D - a·T·S"),
        Blend::Multiply => ("(1-a + a·S)·D", "(1-a + a·S)·D + a·(1-S)·L"),
        Blend::Screen => ("D + a·S·(1 - D)", "D + a·S·(T + L - D)"),
        Blend::Min => ("min(S, D)", "min(T·S + L, D)"),
        Blend::Max => ("max(S, D)", "max(T·S + L, D)"),
        Blend::Equation(equation) => return of_equation(&equation, rule),
    };
    match rule {
        FogRule::Auto => auto.to_owned(),
        FogRule::Classic => with_source(clear, "T·S + L"),
        FogRule::Off => clear.to_owned(),
    }
}

fn of_equation(equation: &Equation, rule: FogRule) -> String {
    let color = combine(equation.color_state(), false);
    match (rule, equation.fog_share()) {
        (FogRule::Off, _) => color,
        (FogRule::Auto, Some(FogShare::None)) => with_source(&color, "T·S"),
        (FogRule::Auto, Some(FogShare::Alpha)) => with_source(&color, "T·S + a·L"),
        _ => with_source(&color, "T·S + L"),
    }
}

fn with_source(formula: &str, source: &str) -> String {
    if formula == "S" { source.to_owned() } else { formula.replace('S', &format!("({source})")) }
}

fn combine((op, src, dst): (BlendOp, BlendFactor, BlendFactor), for_alpha: bool) -> String {
    let [source, behind] = if for_alpha { ["a", "D.a"] } else { ["S", "D"] };
    let [weighted_source, weighted_behind] =
        [(src, source), (dst, behind)].map(|(factor, value)| match weight(factor, for_alpha) {
            "0" => "0".to_owned(),
            "1" => value.to_owned(),
            weight => format!("{weight}·{value}"),
        });
    let (left, sign, right) = match op {
        BlendOp::Add => (weighted_source, '+', weighted_behind),
        BlendOp::Subtract => (weighted_source, '-', weighted_behind),
        BlendOp::ReverseSubtract => (weighted_behind, '-', weighted_source),
        BlendOp::Min => return format!("min({source}, {behind})"),
        BlendOp::Max => return format!("max({source}, {behind})"),
    };
    match (left.as_str(), sign, right.as_str()) {
        (_, _, "0") => left,
        ("0", '+', _) => right,
        _ => format!("{left} {sign} {right}"),
    }
}

/// `C` is the equation's constant. For alpha, a colour factor means its alpha.
fn weight(factor: BlendFactor, for_alpha: bool) -> &'static str {
    let (of_color, of_alpha) = match factor {
        BlendFactor::Zero => ("0", "0"),
        BlendFactor::One => ("1", "1"),
        BlendFactor::SrcColor => ("S", "a"),
        BlendFactor::OneMinusSrcColor => ("(1-S)", "(1-a)"),
        BlendFactor::DstColor => ("D", "D.a"),
        BlendFactor::OneMinusDstColor => ("(1-D)", "(1-D.a)"),
        BlendFactor::SrcAlpha => ("a", "a"),
        BlendFactor::OneMinusSrcAlpha => ("(1-a)", "(1-a)"),
        BlendFactor::DstAlpha => ("D.a", "D.a"),
        BlendFactor::OneMinusDstAlpha => ("(1-D.a)", "(1-D.a)"),
        BlendFactor::ConstantColor => ("C", "C.a"),
        BlendFactor::OneMinusConstantColor => ("(1-C)", "(1-C.a)"),
        BlendFactor::ConstantAlpha => ("C.a", "C.a"),
        BlendFactor::OneMinusConstantAlpha => ("(1-C.a)", "(1-C.a)"),
        BlendFactor::SrcAlphaSaturate => ("min(a, 1-D.a)", "1"),
    };
    if for_alpha { of_alpha } else { of_color }
}

#[cfg(test)]
mod tests {
    use super::*;
    use BlendFactor::{DstColor, One, SrcAlpha, Zero};

    #[test]
    fn equations_read_as_they_compute() {
        let text = |op, src, dst, rule| blend(Equation::new(op, src, dst).into(), rule);
        assert_eq!(
            text(BlendOp::ReverseSubtract, SrcAlpha, One, FogRule::Auto),
            "clear:  D - a·S\nin fog: D - a·(T·S)\nalpha:  D.a - a·a"
        );
        assert_eq!(
            text(BlendOp::Add, DstColor, Zero, FogRule::Classic),
            "clear:  D·S\nin fog: D·(T·S + L)\nalpha:  D.a·a"
        );
        assert_eq!(
            text(BlendOp::Min, Zero, Zero, FogRule::Off),
            "clear:  min(S, D)\nin fog: the same\nalpha:  min(a, D.a)"
        );
    }
}
