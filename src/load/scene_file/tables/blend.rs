//! A material's `blend`: the name of a preset, or the table of an equation.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::shapes::NameOr;
#[cfg(feature = "schema")]
use super::shapes::OrApiName;
use crate::scene::{Named, plain_spelling};
use crate::{Blend, BlendFactor, BlendOp, Color, Equation};

#[derive(Clone, Copy, Debug)]
pub struct BlendKey(pub Blend);

/// Fixed-function blending: op(src · source, dst · destination). Direct3D, OpenGL and Vulkan names work too.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Equation"))]
#[serde(deny_unknown_fields)]
struct EquationTable {
    /// Default add.
    #[cfg_attr(feature = "schema", schemars(with = "Option<OrApiName<BlendOp>>"))]
    op: Option<BlendOp>,
    /// The factor of the surface's colour. Default one.
    #[cfg_attr(feature = "schema", schemars(with = "Option<OrApiName<BlendFactor>>"))]
    src: Option<SourceFactor>,
    /// The factor of the colour behind. Default zero.
    #[cfg_attr(feature = "schema", schemars(with = "Option<OrApiName<BlendFactor>>"))]
    dst: Option<BlendFactor>,
    /// Default: `op`.
    #[cfg_attr(feature = "schema", schemars(with = "Option<OrApiName<BlendOp>>"))]
    alpha_op: Option<BlendOp>,
    /// Default: `src`.
    #[cfg_attr(feature = "schema", schemars(with = "Option<OrApiName<BlendFactor>>"))]
    alpha_src: Option<BlendFactor>,
    /// Default: `dst`.
    #[cfg_attr(feature = "schema", schemars(with = "Option<OrApiName<BlendFactor>>"))]
    alpha_dst: Option<BlendFactor>,
    /// What the constant factors read. Default opaque white.
    constant: Option<Color>,
}

/// Two of Direct3D 9's source factors override the destination factor as well.
#[derive(Serialize)]
#[serde(transparent)]
struct SourceFactor {
    src: BlendFactor,
    #[serde(skip)]
    dst: Option<BlendFactor>,
}

impl<'de> Deserialize<'de> for SourceFactor {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        use BlendFactor::{OneMinusSrcAlpha, SrcAlpha};
        let name = String::deserialize(source)?;
        Ok(match plain_spelling(&name).as_str() {
            "d3dblend-bothsrcalpha" => Self { src: SrcAlpha, dst: Some(OneMinusSrcAlpha) },
            "d3dblend-bothinvsrcalpha" => Self { src: OneMinusSrcAlpha, dst: Some(SrcAlpha) },
            _ => Self { src: BlendFactor::parse(&name).map_err(D::Error::custom)?, dst: None },
        })
    }
}

impl From<EquationTable> for Equation {
    fn from(table: EquationTable) -> Self {
        let defaults = Self::default();
        let op = table.op.unwrap_or(defaults.op);
        let dst = table.src.as_ref().and_then(|factor| factor.dst).or(table.dst);
        // Min and max draw a warning for any factor but one, which a default must not cause.
        let unstated_dst =
            |op| if matches!(op, BlendOp::Min | BlendOp::Max) { BlendFactor::One } else { defaults.dst };
        Self {
            op,
            src: table.src.map_or(defaults.src, |factor| factor.src),
            dst: dst.unwrap_or(unstated_dst(op)),
            alpha_op: table.alpha_op,
            alpha_src: table.alpha_src,
            alpha_dst: table.alpha_dst.or(table.alpha_op.filter(|_| dst.is_none()).map(unstated_dst)),
            constant: table.constant.unwrap_or(defaults.constant),
        }
    }
}

impl<'de> Deserialize<'de> for BlendKey {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        match NameOr::<EquationTable>::deserialize(source)? {
            NameOr::Name(name) => Blend::parse(&name).map(Self).map_err(D::Error::custom),
            NameOr::Table(table) => Ok(Self(Blend::Equation(table.into()))),
        }
    }
}

impl Serialize for BlendKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Blend::Equation(equation) = self.0 else { return serializer.serialize_str(self.0.name()) };
        let Equation { op, src, dst, alpha_op, alpha_src, alpha_dst, constant } = equation;
        let src = Some(SourceFactor { src, dst: None });
        let constant = Some(constant).filter(|constant| *constant != Equation::default().constant);
        EquationTable { op: Some(op), src, dst: Some(dst), alpha_op, alpha_src, alpha_dst, constant }
            .serialize(serializer)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for BlendKey {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Blend".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let presets: Vec<_> = Blend::ALL.iter().map(|preset| preset.name()).collect();
        let equation = generator.subschema_for::<EquationTable>();
        schemars::json_schema!({ "anyOf": [{ "type": "string", "enum": presets }, equation] })
    }
}
