//! Damaged scene files and overrides give an error or a sound scene, and never a panic.
//!
//! `FOGBANK_FUZZ_SECONDS` makes the run longer, and `FOGBANK_FUZZ_SEED` sets the first seed.

use std::time::Instant;

use fastrand::Rng;
use fogbank::{ErrorKind, Scene, Source};

use crate::sandbox::{Sandbox, TRIANGLE_OBJ};
use crate::saving::content;
use crate::{EVERY_KEY, SPRITE_KEYS};

const QUICK_CASES: u64 = 2250;

const VALUES: &str = r##"0 -0.0 1 -1 2.0 0.5 1e-45 1e-12 1e12 -1e12 1e39 179.99999 4294967295 4294967296
    9223372036854775807 nan inf -inf true 1979-05-27 07:32:00 [] {} [[]] [{}] [0,0,0] [1,1] [1e12,1e12,1e12]
    [1e-30,0,0] [nan,0,0] [0,0,0,0] [4294967295,1,0] [1,'a',3] '' '.' '/' '\' 'é' '#é1234' '#+12345' '#00ff00'
    'target:' 'target:plan' 'builtin:' 'builtin:é' 'a.obj' 'a.png' 'a.toml' 'wood' 'min' 'inv' 'exp' 'none' 'point'
    "\u0000" "a.\n" {op='min'} {mesh='quad'} {a={}} {fov=1} {src='D3DBLEND_BOTHSRCALPHA'}
    [[0,0,0],[1,0,0],[0,1,0]] [[0,1,2]] [0,1,9] ['clamp','mirror'] ['#ff0000',[1,0,0]] {file='a.png'} ['a.png'] 'left'"##;
const STEPS: &str = "0 1 2 99 -1 camera fog light object material target fog_volume wood plan blend op color \
    position scale grid count mesh texture fov near far version emitter size stages floor wrap frames positions \
    'a.b' \"\" ` é [0] [";
const SCRAPS: [&str; 14] =
    ["[", "]", "[[", "{", "}", "=", ",", ".", "\"", "'''", "\\", "\r", "\u{feff}", "霧"];

fn pick<'a>(random: &mut Rng, words: &'a str) -> &'a str {
    random.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap()
}

fn random_key(random: &mut Rng) -> String {
    (0..random.usize(1..5)).map(|_| pick(random, STEPS)).collect::<Vec<_>>().join(".")
}

fn damage(random: &mut Rng, lines: &mut Vec<String>) {
    let [here, there] = [(); 2].map(|()| random.usize(..lines.len()));
    let line = lines[here].clone();
    let cut = line.floor_char_boundary(random.usize(..=line.len()));
    let key = line.split('=').next().unwrap();
    match random.u8(..12) {
        0 => lines[here].clear(),
        1 => lines.swap(here, there),
        2 => lines.insert(there, line),
        3 => lines.truncate(here + 1),
        4 => lines[here].insert_str(cut, random.choice(SCRAPS).unwrap()),
        5 => lines[here].truncate(cut),
        6 => lines.insert(here, format!("{} = {}", random_key(random), pick(random, VALUES))),
        7 => lines.insert(here, format!("[{}]", random_key(random))),
        _ => lines[here] = format!("{key}= {}", pick(random, VALUES)),
    }
}

/// Returns whether the damaged scene loaded.
fn try_case(sandbox: &Sandbox, seed: u64) -> bool {
    let random = &mut Rng::with_seed(seed);
    let built_in = random.choice(Source::built_ins().collect::<Vec<_>>()).unwrap().0;
    let text = random
        .choice([
            EVERY_KEY,
            EVERY_KEY,
            SPRITE_KEYS,
            SPRITE_KEYS,
            Source::built_in_text(built_in).unwrap(),
            "version = 1",
        ])
        .unwrap();
    let is_content = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let mut lines: Vec<_> = text.lines().filter(is_content).map(str::to_owned).collect();
    (0..random.u8(..4)).for_each(|_| damage(random, &mut lines));
    let mut source = Source::new(sandbox.write("a.toml", lines.join("\n")));
    while random.u8(..4) == 0 {
        source = source.with_override(format!("{}={}", random_key(random), pick(random, VALUES)));
    }
    match source.load() {
        Ok(scene) => {
            scene.check().unwrap();
            scene.save(sandbox.path("saved.toml")).unwrap();
            let again = Scene::load(sandbox.path("saved.toml")).unwrap();
            // Zero and minus zero draw alike.
            assert_eq!(content(&again).replace("-0.0", "0.0"), content(&scene).replace("-0.0", "0.0"));
            true
        }
        Err(error) => {
            let message = error.to_string();
            assert_eq!(error.kind(), ErrorKind::Input, "{message}");
            assert!(message.contains("a.toml:") || message.starts_with("--set "), "{message}");
            false
        }
    }
}

#[test]
fn damaged_scenes_never_panic() {
    let setting = |name| std::env::var(name).map_or(0, |value| value.parse::<u64>().expect(name));
    let (seconds, first) = (setting("FOGBANK_FUZZ_SECONDS"), setting("FOGBANK_FUZZ_SEED"));
    let sandbox = Sandbox::new();
    sandbox.write("a.obj", TRIANGLE_OBJ);
    sandbox.write_texture("a.png");
    let (start, mut cases, mut loaded) = (Instant::now(), 0, 0);
    while cases < QUICK_CASES || start.elapsed().as_secs() < seconds {
        let seed = first + cases;
        let outcome = std::panic::catch_unwind(|| try_case(&sandbox, seed));
        loaded += u64::from(outcome.unwrap_or_else(|_| panic!("FOGBANK_FUZZ_SEED={seed}")));
        cases += 1;
    }
    println!("{cases} cases, of which {loaded} loaded");
    assert!(loaded > cases / 10 && loaded < cases * 9 / 10, "the damage tests only one side");
}
