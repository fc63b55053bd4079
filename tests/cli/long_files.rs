//! A long scene file is refused at little cost if it is wrong, and opens whole if it is not.

use fogbank::Scene;

use crate::sandbox::{CUBE, Sandbox};

/// More than a file that is parsed without being screened.
const LONG: usize = 5 << 19;

/// `entry` with a number for each `#`, again and again.
fn repeated(entry: &str, bytes: usize) -> String {
    let (mut text, mut number) = (String::new(), 0);
    while text.len() < bytes {
        text +=
            &if entry.contains('#') { entry.replace('#', &number.to_string()) } else { entry.repeat(100) };
        number += 1;
    }
    text
}

#[cfg(target_os = "linux")]
#[test]
fn the_longest_file_of_tiny_entries_is_refused_within_a_gigabyte() {
    let sandbox = Sandbox::without_driver();
    for (start, entry, end, phrase) in [
        ("", "[[light]]\n", "", "the limit is 64"),
        ("fog_volume = [", "{},", "]", "the limit is 32"),
        ("", "[target.t#]\n", "", "the limit is 16"),
        ("object = [", "{mesh='cube',grid.count=[99,99,9]},", "]", "100000000"),
        ("", "[[object]]\n", "", "a.toml:1: `object[0]` needs the key `mesh`"),
        ("", "[[object]]\nmesh='cub'\n", "", "a.toml:2: `object[0].mesh`"),
        ("object = [", "{mesh='m#.obj'},", "]", "a.toml:1: `object[0].mesh` cannot be loaded"),
        ("[material]\n", "m#.metallic=2\n", "", "a.toml:2: `material.m0.metallic`"),
        ("", "[[emitter]]\n", "", "the limit is 2000000"),
        ("[[object]]\nmesh.positions = [", "[],", "]", "a.toml:2: "),
        ("[[emitter]]\nsize = [", "1,", "-1]", "a.toml:2: "),
        ("", "k#=1\n", "", "a.toml:1: `k0` is an unknown key"),
        ("ambient = [", "1,", "]", "`ambient` must be a colour"),
        ("a = ", "[1,", "", "a.toml:1: "),
        ("", "a.", "b = 1", "a.toml:1: "),
    ] {
        sandbox.write("a.toml", format!("{start}{}{end}", repeated(entry, (32 << 20) - 4096)));
        let mut shell = sandbox.program("sh");
        shell.args(["-c", "ulimit -d 1000000 && exec \"$0\" info a.toml", crate::sandbox::FOGBANK]);
        crate::sandbox::Run::new(entry, shell.env("RAYON_NUM_THREADS", "4").output().unwrap())
            .ends_with(2, &[phrase]);
    }
}

#[test]
fn a_long_file_opens_however_its_entries_are_written() {
    for (start, entry, end) in [
        ("", "[[object]]\nmesh = 'quad'\n[material.m#]\n[object.grid]\ncount = [1, 1, 1]\n", ""),
        ("", "[[ Object ]]\r\nmesh = 'quad'\r\n[Object.material]\r\ncolor = [\r\n1, 0.#, 0]\r\n", ""),
        (
            "camera.near = 2e3\nobject = [\n",
            "{ mesh = 'quad', material = 'a' },\n",
            "]\ncamera.far = 3e3\n[material.a]",
        ),
        ("", "[[emitter]]\ncount = 1\n[[object]]\nmesh = 'quad'\n[emitter.material]\nsoft = 0.#\n", ""),
        (
            "object = [{ mesh = 'quad' }]\n[material]\n",
            "m#.texture.file = 'builtin:glow'\nm#.texture.uv = 0\n",
            "",
        ),
        ("material = {", "m# = { texture = 'target:a' }, ", "}\nobject = [{ mesh = 'quad' }]\n[target.a]"),
    ] {
        let text = format!("{start}{}{end}", repeated(entry, LONG));
        assert_eq!(Scene::from_toml(&text, "").unwrap().objects.len(), text.matches("'quad'").count());
    }
}

#[test]
fn a_long_mesh_opens_whole_however_it_is_written() {
    let corners = repeated("[#, 0, 0], [#, 1, 0], [#, 0, 1],\n", LONG);
    for (start, end) in [
        ("[[object]]\n[object.mesh]\npositions = [", "]"),
        ("[[object]]\nmesh = { positions = [", "] }"),
        ("object = [{ mesh.positions = [", "] }]"),
    ] {
        let scene = Scene::from_toml(&format!("{start}{corners}{end}"), "").unwrap();
        assert_eq!(scene.triangles(), corners.lines().count() as u64);
    }
}

#[test]
fn a_fault_late_in_a_long_file_has_its_own_line_and_number() {
    let cubes = repeated(CUBE, LONG);
    let (count, line) = (cubes.matches("cube").count(), cubes.lines().count() + 3);
    for (fault, cause) in [
        ("scael = 2", format!("`object[{count}].scael`")),
        ("material = 'tin'", format!("`object[{count}].material` names the unknown")),
        ("scale = 0,5", String::new()),
    ] {
        let message = Scene::from_toml(&format!("{cubes}{CUBE}{fault}\n{CUBE}"), "").unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("the scene:{line}: {cause}")) && message.ends_with(fault),
            "{message}"
        );
    }
}

#[test]
fn an_override_can_mend_a_long_file() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("a.toml", format!("[[object]]\nmesh = 'lost.obj'\n{}", repeated(CUBE, LONG)));
    sandbox.run("info a.toml --set object.0.mesh=quad").succeeds();
}
