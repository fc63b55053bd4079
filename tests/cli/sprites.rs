//! Scenes with particles, tints and texture tables, from the command.

use fogbank::{Emitter, Filter, Scene, StageOp, Texture, TextureStage, Wrap};

use crate::sandbox::{CUBE, Sandbox};

#[cfg(target_os = "linux")]
#[test]
fn a_million_particles_fit_in_a_gibibyte() {
    use std::process::Stdio;

    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "[[emitter]]\ncount = 1000000\nextent = [4, 4, 4]\nspread = 1\nsize = 0.03");
    for device in crate::common::devices() {
        let mut command =
            sandbox.command(&format!("render a.toml -o a.png --size 640x360 --validate --device {device}"));
        #[expect(clippy::zombie_processes, reason = "`wait4` waits for it")]
        let child = command.stdin(Stdio::null()).spawn().unwrap();
        // SAFETY: all zeros is a valid `rusage`, and the child is this test's own.
        let (status, usage) = unsafe {
            let (mut status, mut usage) = (-1, std::mem::zeroed::<libc::rusage>());
            libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
            (status, usage)
        };
        println!("{device}: {} MiB", usage.ru_maxrss >> 10);
        assert!(status == 0 && usage.ru_maxrss < 1 << 20, "{device}: {status}, {} KiB", usage.ru_maxrss);
        let picture = sandbox.picture("a.png");
        assert!(picture[(320, 180)][0] > picture[(0, 0)][0] + 100, "the cloud is not there");
    }
}

#[test]
fn info_counts_the_particles() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("a.toml", "[[emitter]]\n[[emitter]]\ncount = 23");
    let info = sandbox.run("info a.toml --json").json();
    assert_eq!((&info["emitters"], &info["particles"]), (&2.into(), &123.into()));
}

#[test]
fn one_size_or_colour_needs_no_list() {
    let emitter =
        |keys: &str| Scene::from_toml(&format!("[[emitter]]\n{keys}"), "").unwrap().emitters.remove(0);
    assert_eq!(emitter(""), Emitter::default());
    assert_eq!(emitter("size = 2\ncolor = [1, 0, 0]"), emitter("size = [2]\ncolor = [[1, 0, 0]]"));
    assert_eq!(emitter("color = '#ff0000'"), emitter("color = ['#ff0000']"));
    assert_eq!(emitter("size = [1, 2, 3]").size, [1.0, 2.0, 3.0]);
}

#[test]
fn direct3d_names_work_in_a_texture_table() {
    let text = "[[material.a.stages]]
        file = 'builtin:glow'
        op = 'D3DTOP_ADDSIGNED'
        wrap = ['D3DTADDRESS_WRAP', 'D3DTADDRESS_BORDER']
        filter = 'D3DTEXF_POINT'";
    let scene = Scene::from_toml(text, "").unwrap();
    let texture = Texture::glow().with_wrap([Wrap::Repeat, Wrap::Border]).with_filter(Filter::Nearest);
    let stages = &scene.material(scene.find_material("a").unwrap()).unwrap().stages;
    assert_eq!(stages, &[TextureStage::new(texture, StageOp::AddSigned)]);
}

#[test]
fn what_cannot_show_draws_a_warning() {
    let sandbox = Sandbox::new();
    let triangle = "[[object]]\nmesh.positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]\n";
    for (text, phrase) in [
        (format!("{CUBE}{CUBE}tint = [1, 1, 1, 0.5]"), "the alpha of `object[1].tint` is ignored"),
        ("[[emitter]]\nmaterial.blend = 'opaque'\ncolor = [1, 1, 1, 0.5]".into(), "`emitter[0].color`"),
        (
            format!("{CUBE}material.stages = [{{ file = 'builtin:glow', uv = 1 }}]"),
            "stages[0]` shows one texel",
        ),
        (format!("{triangle}material.texture = 'builtin:crate'"), "lacks the texture coordinates `uvs`"),
        (format!("{CUBE}{CUBE}tint = [255, 128, 0]"), "did you mean \"#ff8000\"?"),
        (format!("{triangle}mesh.colors = [[0, 0, 0], [255, 128, 0], [0, 0, 0]]"), "\"#ff8000\"?"),
        (format!("{CUBE}material.texture = 'builtin:pine'"), "the alpha of `object[0].material.texture`"),
        (format!("{CUBE}[[emitter]]\ncolor = '#ffff8000'"), "every alpha of `emitter[0].color` is 0"),
        (format!("{CUBE}[[emitter]]\nsize = 0"), "`emitter[0].size` is always 0"),
        ("[[emitter]]\nmaterial.texture = 'builtin:flame'".into(), "frames = [4, 4]"),
    ] {
        sandbox.write("a.toml", text);
        for run in [sandbox.run("info a.toml"), sandbox.draw("render a.toml -o a.png --size 32x32")] {
            run.ends_with(0, &[phrase]);
            assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
        }
    }
}
