//! Sets a key, or a part of one, to a track's numbers.

use super::table::{Range, Table};
use super::value::KeyValue;
use crate::scene::{Blend, Choice, Color, ColorMap, Grid, ModelLights, Noise, Texture, suggestion};

/// Why a track cannot set a key.
pub(crate) enum Refusal {
    /// Its path leads to no numbers.
    Key(String),
    /// Its numbers do not suit the key.
    Value(String),
}

pub(crate) type Assigned = Result<(), Refusal>;

impl Refusal {
    pub fn unknown<'a>(step: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::Key(format!("there is no key `{step}` with numbers there{}", suggestion(step, known)))
    }

    pub fn no_numbers() -> Self {
        Self::Key("a track can move only a number, a list of numbers or a colour".to_owned())
    }
}

/// The type of a key, as a track sees it. The provided methods suit a type without numbers.
pub(crate) trait Numbers: Sized {
    /// What a value of this type looks like, in words. `None` if a track cannot give it whole.
    fn form() -> Option<String> {
        None
    }

    fn from_numbers(_: &[f64]) -> Option<Self> {
        None
    }

    /// Sets what `step` and then `path` lead to within this value.
    fn assign_part(&mut self, _step: &str, _path: &[&str], _: &[f64]) -> Assigned {
        Err(Refusal::no_numbers())
    }

    /// Sets this value if `path` is empty, or else a part of it.
    fn assign(&mut self, path: &[&str], numbers: &[f64]) -> Assigned {
        if let [step, path @ ..] = path {
            return self.assign_part(step, path, numbers);
        }
        let refusal =
            || Self::form().map_or_else(Refusal::no_numbers, |it| Refusal::Value(format!("it takes {it}")));
        *self = Self::from_numbers(numbers).ok_or_else(refusal)?;
        Ok(())
    }
}

/// Assigns to a declared key, and checks its range.
pub(crate) fn assign_checked<T: Numbers + KeyValue>(
    place: &mut T,
    (name, range): (&str, &Range),
    path: &[&str],
    numbers: &[f64],
) -> Assigned {
    // A `scale` may be one number for all axes.
    let numbers = match numbers {
        &[even] if name == "scale" && path.is_empty() && T::from_numbers(numbers).is_none() => &[even; 3],
        other => other,
    };
    place.assign(path, numbers)?;
    place.check(name, range, &Table { name: &String::new }).map_err(|error| Refusal::Value(error.to_string()))
}

/// The entry of `list` that `step` numbers.
pub(crate) fn entry<'a, T>(list: &'a mut [T], step: &str) -> Result<&'a mut T, Refusal> {
    let count = list.len();
    let found = step.parse::<usize>().ok().and_then(|index| list.get_mut(index));
    found
        .ok_or_else(|| Refusal::Key(format!("that list has {count}, numbered from 0, and no entry `{step}`")))
}

macro_rules! single_number {
    ($type:ty, $form:literal, $convert:expr) => {
        impl Numbers for $type {
            fn form() -> Option<String> {
                Some($form.to_owned())
            }

            fn from_numbers(numbers: &[f64]) -> Option<Self> {
                if let &[number] = numbers { $convert(number) } else { None }
            }
        }
    };
}

single_number!(f64, "one number", Some);
single_number!(f32, "one number", |number| Some(number as f32));
single_number!(u32, "one whole number, 0 or more", |number: f64| {
    (0.0..=u32::MAX.into()).contains(&number).then(|| number.round() as u32)
});

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    fn form() -> Option<String> {
        Some(format!("a list of {N}, each {}", T::form()?))
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        let items = numbers.chunks((numbers.len() / N).max(1)).map(T::from_numbers);
        items.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn assign_part(&mut self, step: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        entry(self, step)?.assign(path, numbers)
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    fn form() -> Option<String> {
        T::form()
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        let each = || numbers.chunks(1).map(T::from_numbers).collect();
        T::from_numbers(numbers).map(|only| vec![only]).or_else(each)
    }

    fn assign_part(&mut self, step: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        entry(self, step)?.assign(path, numbers)
    }
}

impl<T: Numbers> Numbers for Option<T> {
    fn form() -> Option<String> {
        T::form()
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        T::from_numbers(numbers).map(Some)
    }

    fn assign_part(&mut self, step: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        let unset =
            || Refusal::Key(format!("the scene does not give the key that `{step}` is part of; add that"));
        self.as_mut().ok_or_else(unset)?.assign_part(step, path, numbers)
    }
}

impl<T: Numbers> Numbers for Box<T> {
    fn form() -> Option<String> {
        T::form()
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        T::from_numbers(numbers).map(Self::new)
    }

    fn assign_part(&mut self, step: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        (**self).assign_part(step, path, numbers)
    }
}

impl Numbers for Color {
    fn form() -> Option<String> {
        Some("a colour".to_owned())
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        <[f32; 3]>::from_numbers(numbers)
            .map(Self::from)
            .or(<[f32; 4]>::from_numbers(numbers).map(Self::from))
    }

    fn assign_part(&mut self, step: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        entry(self.channels_mut(), step)?.assign(path, numbers)
    }
}

impl Numbers for Noise {
    fn assign_part(&mut self, step: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        self.assign_key(step, path, numbers)
    }
}

impl Numbers for Grid {
    fn assign_part(&mut self, step: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        match step {
            "count" => self.count.assign(path, numbers),
            "step" => self.step.assign(path, numbers),
            _ => Err(Refusal::unknown(step, ["count", "step"])),
        }
    }
}

impl Numbers for Texture {
    fn assign_part(&mut self, step: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        let (mut scale, mut offset) = (self.scale(), self.uv_transform.translation.to_array());
        match step {
            "scale" => scale.assign(path, numbers)?,
            "offset" => offset.assign(path, numbers)?,
            "scroll" => self.scroll.assign(path, numbers)?,
            "frames" => self.frames.assign(path, numbers)?,
            "fps" => self.fps.assign(path, numbers)?,
            "uv" => self.uv_set.assign(path, numbers)?,
            _ => return Err(Refusal::unknown(step, ["scale", "offset", "scroll", "frames", "fps", "uv"])),
        }
        *self = self.clone().with_scale(scale).with_offset(offset);
        Ok(())
    }
}

impl Numbers for Blend {
    fn assign_part(&mut self, step: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        match (self, step) {
            (Self::Equation(equation), "constant") => equation.constant.assign(path, numbers),
            _ => Err(Refusal::Key("of a blend, only an equation's `constant` has numbers".to_owned())),
        }
    }
}

impl Numbers for ColorMap {
    fn form() -> Option<String> {
        Some("rows of value, r, g, b and share".to_owned())
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        numbers.chunks(5).map(Numbers::from_numbers).collect::<Option<_>>().map(Self::Rows)
    }

    fn assign_part(&mut self, step: &str, path: &[&str], numbers: &[f64]) -> Assigned {
        let Self::Rows(rows) = self else { return Err(Refusal::no_numbers()) };
        rows.assign_part(step, path, numbers)
    }
}

impl Numbers for bool {}
impl Numbers for String {}
impl Numbers for Choice {}
impl Numbers for ModelLights {}
