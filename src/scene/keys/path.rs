//! The path of a key, as `--set` and tracks spell it.

/// The keys that are written `[[key]]`.
pub const LISTS: [&str; 5] = ["fog_volume", "light", "object", "emitter", "track"];
/// The keys that are written `[key.NAME]`.
pub const BY_NAME: [&str; 2] = ["material", "target"];

/// No key of a scene lies deeper than `object.0.material.stages.0.scale.0`.
const DEEPEST: usize = 7;

/// The steps of `object[0].scale`, `object.0.scale` or `material."a.b".color`. Keys are put in lower case, and the names of
/// materials and targets stay as they are.
pub fn steps(key: &str) -> Result<Vec<String>, String> {
    let mut steps = Vec::new();
    for (index, part) in key.split(['"', '\'']).enumerate() {
        if index % 2 == 1 {
            steps.push(part);
        } else {
            steps.extend(part.split(['.', '[', ']']).map(str::trim).filter(|step| !step.is_empty()));
        }
    }
    if !(1..=DEEPEST).contains(&steps.len()) {
        return Err(format!("`{key}` is no key of a scene"));
    }
    let spelled = |depth: usize| match is_name(&steps, depth) {
        true => steps[depth].to_owned(),
        false => steps[depth].to_ascii_lowercase(),
    };
    Ok((0..steps.len()).map(spelled).collect())
}

/// The inverse of [`steps`].
#[cfg(feature = "viewer")]
pub fn joined(steps: &[String]) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    let quoted = |step: &String| if step.chars().all(is_plain) { step.clone() } else { format!("'{step}'") };
    steps.iter().map(quoted).collect::<Vec<_>>().join(".")
}

/// Whether a step is the name of a material or a target.
pub fn is_name(steps: &[&str], depth: usize) -> bool {
    depth == 1 && BY_NAME.iter().any(|key| key.eq_ignore_ascii_case(steps[0]))
}

/// Whether the path is like `object.scale`, which stands for `object.0.scale` where there is no other object.
pub fn lacks_index(steps: &[impl AsRef<str>]) -> bool {
    matches!(steps, [list, step, ..]
        if LISTS.contains(&list.as_ref()) && step.as_ref().starts_with(|letter: char| !letter.is_ascii_digit()))
}

/// What to say of such a path if the list has several entries.
pub fn which_entry(list: &str, count: usize, step: &str) -> String {
    format!("`{list}` is a list of {count}; say which, as in `{list}.0.{step}`")
}
