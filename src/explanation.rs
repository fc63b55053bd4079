//! Why a pixel has its colour.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::scene::formula;

/// What [`Renderer::explain`](crate::Renderer::explain) finds. It displays as the command's text, and
/// serializes as its JSON. Colours are in the scene's colour space.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// `[x, y]` from the top left.
    pub pixel: [u32; 2],
    /// Of the picture.
    pub size: [u32; 2],
    /// How many the pixel has.
    pub samples: u32,
    /// The picture's four bytes there.
    pub color: [u8; 4],
    /// In the order in which they are blended, from the opaque surface or the background. With MSAA, several of
    /// those may share the pixel.
    pub fragments: Vec<Fragment>,
    /// What was drawn there and left no trace, near to far.
    pub lost: Vec<LostFragment>,
    /// In words, what turns the last fragment's `result` into `color`.
    pub output: String,
}

/// One surface's part in a pixel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fragment {
    /// As in [`Layer::Id`](crate::Layer::Id). The ground has 0 too.
    pub object: u32,
    /// Such as `object[2] (teapot)` or `the background`.
    pub name: String,
    /// The name of its material, if that has one.
    pub material: Option<String>,
    /// From the eye. The background is at the camera's `far`.
    pub distance: f32,
    /// The share of the pixel's samples that it is in.
    pub coverage: f32,
    /// S and a: its lit colour before fog, and its alpha.
    pub surface: [f32; 4],
    /// T: the share of S that the fog lets through. It is the mean of the channels.
    pub transmittance: f32,
    /// T in red, green and blue.
    pub transmittance_rgb: [f32; 3],
    /// L: the light that the fog adds in front of it.
    pub fog_light: [f32; 3],
    /// A preset's name, `equation` or `glass`.
    pub blend: String,
    /// What it makes of D, the colour so far. Glass passes the share M of D, or of B, which it refracts.
    pub formula: String,
    /// The same with the numbers filled in.
    pub equation: String,
    /// D after it, as the mean of the samples.
    pub result: [f32; 4],
    /// The same through the tone map.
    #[serde(skip)]
    pub(crate) shown: [f32; 4],
}

/// A surface that lies at a pixel and has no part in it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LostFragment {
    /// As a [`Fragment`]'s.
    pub object: u32,
    /// Such as `object[2] (teapot)`.
    pub name: String,
    /// The name of its material, if that has one.
    pub material: Option<String>,
    /// From the eye.
    pub distance: f32,
    /// The share of the pixel's samples in which it lost so.
    pub coverage: f32,
    /// Its lit colour before fog, and its alpha.
    pub surface: [f32; 4],
    /// What it lost to.
    pub reason: Loss,
    /// The `object` that hides it, if one does.
    pub lost_to: Option<u32>,
    /// In words, with the key to change.
    pub cause: String,
}

named_values! {
    /// What a fragment can lose to.
    pub enum Loss {
        /// Another surface hides it.
        DepthTest = "depth-test",
        /// Its alpha is below its material's `alpha_cutoff`.
        Cutoff = "cutoff",
        /// Its material's `cull` leaves out the side that is seen.
        Culling = "culling",
    }
}

/// To three decimals, or four if it is small.
pub(crate) fn number(value: f32) -> String {
    let text = if value.abs() < 0.01 { format!("{value:.4}") } else { format!("{value:.3}") };
    let text = text.trim_end_matches('0').trim_end_matches('.');
    if text == "-0" { "0" } else { text }.to_owned()
}

pub(crate) fn list(values: &[f32]) -> String {
    format!("[{}]", values.iter().map(|&value| number(value)).collect::<Vec<_>>().join(", "))
}

impl Explanation {
    /// Which surface, how far away, and in how many samples.
    pub(crate) fn heading(&self, name: &str, material: Option<&str>, distance: f32, coverage: f32) -> String {
        let material = material.map_or_else(String::new, |name| format!(", material `{name}`"));
        let samples = match coverage < 1.0 {
            true => format!(", in {} of {} samples", coverage * self.samples as f32, self.samples),
            false => String::new(),
        };
        format!("{name}{material}, {} away{samples}", number(distance))
    }

    /// What the letters of its formulas stand for.
    pub(crate) fn legend(&self) -> String {
        let has = |part| self.fragments.iter().any(|fragment| fragment.formula.contains(part));
        let more = [
            ("C", "\nC: the blend's constant."),
            ("M", "\nM: the share that glass passes."),
            ("B", " B: what it refracts."),
            ("about", "\nWeighted transparency averages its layers, so their formulas hold only roughly."),
        ];
        more.into_iter()
            .filter(|(part, _)| has(*part))
            .fold(formula::LEGEND.to_owned(), |text, (_, more)| text + more)
    }
}

impl Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { pixel: [x, y], size: [width, height], color, .. } = self;
        writeln!(out, "Pixel {x},{y} of {width}x{height} is {color:?}\n")?;
        for (fragment, step) in self.fragments.iter().zip(1..) {
            let Fragment { name, material, distance, coverage, surface, blend, formula, equation, .. } =
                fragment;
            writeln!(out, "{step}. {}", self.heading(name, material.as_deref(), *distance, *coverage))?;
            let (fog, [.., a]) = (list(&fragment.fog_light), surface.map(number));
            writeln!(
                out,
                "   S = {}, a = {a}, T = {}, L = {fog}",
                list(&surface[..3]),
                number_or_list(fragment.transmittance_rgb)
            )?;
            writeln!(out, "   {blend}: {formula}\n   {equation}")?;
            writeln!(out, "   D = {}\n", list(&fragment.result))?;
        }
        writeln!(out, "Then {}: {color:?}\n", self.output)?;
        if !self.lost.is_empty() {
            writeln!(out, "Lost:")?;
            for LostFragment { name, material, distance, coverage, cause, .. } in &self.lost {
                writeln!(
                    out,
                    "- {}: {cause}",
                    self.heading(name, material.as_deref(), *distance, *coverage)
                )?;
            }
            writeln!(out)?;
        }
        writeln!(out, "{}", self.legend())
    }
}

/// One number for a grey colour.
pub(crate) fn number_or_list(color: [f32; 3]) -> String {
    if color == [color[0]; 3] { number(color[0]) } else { list(&color) }
}
