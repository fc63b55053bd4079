//! Many scenes in one process.

use crate::sandbox::{CUBE, Sandbox, TRIANGLE_OBJ};

#[test]
fn each_gets_the_picture_that_it_would_get_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("m.obj", TRIANGLE_OBJ);
    sandbox.write("in/50%d.toml", "object = [{ mesh = '../m.obj' }]\nfog = {}");
    sandbox.write("in/b.c.toml", "object = [{ mesh = '../m.obj', rotation = [0, 0, 40] }]\nsamples = 4");
    let inputs = [("in/50%d.toml", "50%d"), ("glass", "glass"), ("in/b.c.toml", "b.c"), ("m.obj", "m")];
    let outputs = "-o out/{name}/p.png --layer id=ids/{name}.npy --size 48x32";
    sandbox
        .draw(&format!("render {} {outputs}", inputs.map(|(input, _)| input).join(" ")))
        .ends_with(0, &["pictures: 4/4"]);
    for (input, name) in inputs {
        sandbox.draw(&format!("render {input} -o a.png --layer id=a.npy --size 48x32")).succeeds();
        assert!(sandbox.read("a.png") == sandbox.read(&format!("out/{name}/p.png")), "{name}");
        assert!(sandbox.read("a.npy") == sandbox.read(&format!("ids/{name}.npy")), "{name}");
    }
}

#[test]
fn a_bad_one_is_named_and_skipped_and_each_has_its_own_warnings() {
    let sandbox = Sandbox::new();
    let blank = format!("camera.target = [0, 0, 9]\n{CUBE}");
    for (name, text) in [("a", &*blank), ("b", "fog.density = -1"), ("c", &blank)] {
        sandbox.write(&format!("{name}.toml"), text);
    }
    let said = [
        "warning: a.toml: the picture is blank",
        "error: b.toml",
        "warning: c.toml: the picture is blank",
        "2 of 4 scenes",
    ];
    sandbox.draw("render a.toml b.toml d.toml c.toml -o {name}.png --size 16x16").ends_with(2, &said);
    assert_eq!(sandbox.files(), ["a.png", "a.toml", "b.toml", "c.png", "c.toml"]);
}

#[test]
fn outputs_that_would_collide_are_refused_before_any_work() {
    let sandbox = Sandbox::without_driver();
    sandbox.run("render glass valley -o a.png").ends_with(2, &["no place for the names of 2 scenes"]);
    sandbox.run("render glass valley -o {name}.png --camera c.json").ends_with(2, &["'out/{name}.json'"]);
    sandbox
        .run("render a/x.toml b/x.obj -o out/{name}.png")
        .ends_with(2, &["a/x.toml and b/x.obj would both write out/x.png"]);
    assert!(sandbox.files().is_empty());
    sandbox.run("render glass valley -o {name}.png").ends_with(1, &["Vulkan"]);
}

#[test]
fn a_folder_gives_the_models_and_scenes_in_and_below_it() {
    let sandbox = Sandbox::new();
    for name in ["in/a.obj", "in/B.OBJ", "in/._a.obj", "in/deeper/c.obj", "in/notes.txt", "empty/notes.txt"] {
        sandbox.write(name, TRIANGLE_OBJ);
    }
    sandbox.write("in/d.toml", CUBE);
    sandbox.write("in/cut.stl", "solid\nfacet");
    sandbox
        .draw("render in -o {name}.jpg --size 16x16")
        .ends_with(2, &["cut.stl: the file is truncated", "1 of 5 scenes"]);
    assert_eq!(sandbox.files(), ["B.jpg", "a.jpg", "d.jpg", "deeper", "empty", "in"]);
    assert!(sandbox.path("deeper/c.jpg").exists());
    sandbox.run("render empty -o {name}.png").ends_with(2, &["empty: the folder has no file"]);
    sandbox
        .draw("render empty in/deeper -o {name}.png --size 16x16")
        .ends_with(2, &["empty: the folder has no file", "1 of 2 scenes"]);
    assert!(sandbox.path("c.png").exists());
}
