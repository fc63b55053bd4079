//! Bad input exits with 2 and says where and why, with or without a Vulkan driver.

use fogbank::{ErrorKind, Scene};

use crate::sandbox::{CUBE, Sandbox};

/// A scene file, the line at fault, and what the message must say.
const BAD_FILES: &[(&str, u32, &[&str])] = &[
    ("[fog]\ndensity = nan", 2, &["`fog.density`", "finite"]),
    ("[fog]\nmode = 'exp'\ndensity = -1", 3, &["`fog.density`", "0 or more"]),
    ("[fog]\nend = 1e300", 2, &["`fog.end`", "finite"]),
    ("[[object]]\nmesh = 'cube'\n[[object]]\nmesh = 'cube'\nscale = inf", 5, &["`object[1].scale`"]),
    ("[camera]\nfar = 5\nnear = 10", 3, &["`camera.near`", "`far`"]),
    ("\n[camera]\nfar = 0.01", 2, &["`camera.near`", "`far`"]),
    ("[camera]\nposition = [0, 0, 0]", 2, &["`camera.position`", "`target`"]),
    ("[target.a]\ncamera = { fov = 180 }", 2, &["`target.a.camera.fov`"]),
    ("[material.'a.b']\n\nshininess = -1\n[material.a]", 3, &["`material.a.b.shininess`"]),
    ("[fog]\nstage = 'vertex'\n[[fog_volume]]", 2, &["`fog.stage`", "use \"pixel\""]),
    // Names.
    ("[fog]\nmode = 'lineer'", 2, &["`fog.mode`", "did you mean `linear`?"]),
    ("[[object]]\nmesh = 'teapott'", 2, &["`object[0].mesh`", "did you mean `teapot`?"]),
    ("[material.glass]\n[[object]]\nmesh = 'cube'\nmaterial = 'glas'", 4, &["did you mean `glass`?"]),
    ("[material.a]\ntexture = 'builtin:chequer'", 2, &["`material.a.texture`", "did you mean `checker`?"]),
    ("[material.a]\ntexture = 'target:tv'", 2, &["`material.a.texture`", "unknown target `tv`"]),
    ("[material.a]\nblend = 'aditive'", 2, &["`material.a.blend`", "did you mean `additive`?"]),
    ("[material.a.blend]\nop = 'add'\nsrc = 'GL_TWO'", 3, &["`material.a.blend.src`", "GL_TWO"]),
    ("[material.a]\nblend.dst = 'D3DBLEND_BOTHSRCALPHA'", 2, &["`material.a.blend.dst`"]),
    // Keys.
    ("ambiant = [1, 1, 1]", 1, &["`ambiant`", "did you mean `ambient`?"]),
    ("[fog]\nDensty = 1", 2, &["`fog.densty`", "did you mean `density`?"]),
    ("[[objects]]\nmesh = 'cube'", 1, &["did you mean `object`?"]),
    ("[[object]]\nmesh = 'cube'\nmaterial = { colour = '#ffffff' }", 3, &["did you mean `color`?"]),
    ("[[object]]\nmesh = 'cube'\n\n[[object]]\nscale = 2", 4, &["`object[1]` needs the key `mesh`"]),
    ("from_the_future = true\nversion = 2", 2, &["`version`", "newer"]),
    ("version = 0", 1, &["`version`"]),
    ("[light]\nintensity = 2", 1, &["[[light]]"]),
    ("[[camera]]\nfov = 30", 1, &["with [camera]"]),
    ("[fog]\nsamples = 4", 2, &["`fog.samples`", "before the first table"]),
    ("[[object]]\nmesh = 'cube'\ncolor = [1, 0, 0]", 3, &["write `material.color`"]),
    ("[material]\ncolor = [1, 0, 0]", 2, &["[material.NAME]"]),
    ("[[object]]\nmesh = 'cube'\ngrid = [2, 2, 2]", 3, &["`object[0].grid` must be a table", "count"]),
    // Types.
    ("samples = 2.5", 1, &["`samples` must be a whole number"]),
    ("samples = 3", 1, &["`samples` must be 1, 2, 4 or 8"]),
    ("dither = 'yes'", 1, &["`dither` must be true or false"]),
    ("fog = true", 1, &["`fog` must be a table"]),
    ("[camera]\nfov = '45'", 2, &["`camera.fov` must be a number"]),
    ("[camera]\nup = [0, 1]", 2, &["`camera.up` must be a list of 3 numbers, not a list of 2"]),
    ("[camera]\nup = [0, 1, 0, 0]", 2, &["`camera.up`", "not a list of 4"]),
    ("[camera]\nup = [\n0,\n'one',\n0]", 4, &["`camera.up[1]` must be a number"]),
    ("background = 'red'", 1, &["`background` must be a colour", "#rrggbb"]),
    ("[[object]]\nmesh = 'cube'\nscale = [1, 2]", 3, &["`object[0].scale` must be a number or [x, y, z]"]),
    ("[[object]]\nmesh = 'cube'\ngrid.count = [-1, 1, 1]", 3, &["`object[0].grid.count[0]`"]),
    // Syntax.
    ("dither = true\n[fog\n", 2, &["]"]),
    ("[fog]\nend = 1\nend = 2", 3, &["duplicate key"]),
    ("[[object]]\nmesh = \"models\\pot.obj\"", 2, &["single quotes"]),
    ("dither =\u{a0}'yes'", 1, &["U+00A0"]),
    ("fog.mode = “exp”", 1, &["U+201C"]),
    ("```toml\ndither = true\n```", 1, &["code fence"]),
    ("[fog]\ndensity = 0,5", 2, &["numbers like 2, 0.5"]),
    ("[fog]\ndensity = .5f", 2, &["numbers like 2, 0.5"]),
    ("[camera]\nup = (0, 0, 1)", 2, &["square brackets"]),
    ("samples = 4 // smooth", 1, &["a comment begins with #"]),
    // Files.
    ("[[object]]\nmesh = \"models\\teapot.obj\"", 2, &["`object[0].mesh`", "single quotes"]),
    ("[material.a]\ntexture = ''", 2, &["`material.a.texture` is empty"]),
    ("[[object]]\nmesh = 'lost.glb'", 2, &["`object[0].mesh`", "lost.glb"]),
    ("[material.a]\ntexture = 'lost.png'", 2, &["`material.a.texture`", "lost.png"]),
    // Particles, textures and meshes.
    ("[[emitter]]\nlifetime = 0", 2, &["`emitter[0].lifetime`"]),
    ("[[emitter]]\nsize = []", 2, &["`emitter[0].size`", "one number or more"]),
    ("[[emitter]]\nsize = [1, -1]", 2, &["`emitter[0].size`", "0 or more"]),
    ("[[emitter]]\nextent = 2", 2, &["`emitter[0].extent`", "3 numbers"]),
    ("[[emitter]]\nlifetime = 1e9\nvelocity = [1e9, 0, 0]", 2, &["fly past"]),
    ("[emitter]\ncount = 2", 1, &["[[emitter]]"]),
    ("[[emitter]]\nmaterial = 'fire'", 2, &["`emitter[0].material`", "unknown"]),
    ("[material.a]\nsoft = -1", 2, &["`material.a.soft`", "0 or more"]),
    ("[material.a.texture]\nwrap = 'clamp'", 1, &["`material.a.texture`", "`file`"]),
    ("[material.a.texture]\nfile = 'builtin:glow'\nwrap = 'clmap'", 3, &["did you mean `clamp`?"]),
    ("[material.a.texture]\nfile = 'builtin:glow'\nuv = 2", 3, &["`material.a.texture.uv`", "0 or 1"]),
    ("[material.a.texture]\nfile = 'builtin:glow'\nframes = [0, 4]", 3, &["`material.a.texture.frames`"]),
    ("[material.a.texture]\nfile = 'builtin:glow'\nop = 'add'", 3, &["`material.a.texture.op`", "stages"]),
    ("[[material.a.stages]]\nfile = 'builtin:glow'\nop = 'D3DTOP_DOTPRODUCT3'", 3, &["stages[0].op"]),
    ("[[light]]\nkind = 'point'\nattenuation = [0, 0, 0]", 3, &["`light[0].attenuation`", "all 0"]),
    ("[[object]]\nmesh.positions = [[0, 0, 0], [1, 0, 0]]", 2, &["`object[0].mesh.positions`", "2 corners"]),
    ("[[object]]\nmesh.positions = [[0, 0, 0]]\nmesh.indices = [0, 0, 1]", 3, &["numbered from 0"]),
    ("[[object]]\nmesh.positions = [[0, 0, 0]]\nmesh.uvs = [[0, 0], [1, 1]]", 3, &["`object[0].mesh.uvs`"]),
    ("[material.a]\ntexture = 'smoke'", 2, &["did you mean \"builtin:smoke\"?"]),
    // Limits.
    ("[[emitter]]\ncount = 1500000\n[[emitter]]\ncount = 600000", 4, &["limit of 2000000"]),
    ("[material.a]\nstages = ['builtin:glow', 'builtin:glow', 'builtin:glow', 'builtin:glow']", 2, &["is 3"]),
    ("[[object]]\nmesh = 'cube'\ngrid.count = [4000000000, 4000000000, 9]", 3, &["limit of 100000000"]),
    ("[target.a]\nsize = [8193, 1]", 2, &["`target.a.size`", "8192"]),
];

#[test]
fn a_bad_file_is_shown_with_its_line_and_cause() {
    let sandbox = Sandbox::without_driver();
    for (text, line, phrases) in BAD_FILES {
        let path = sandbox.write("bad.toml", text);
        let run = sandbox.run("render bad.toml -o a.png");
        run.ends_with(2, phrases);
        let source_line = text.lines().nth(*line as usize - 1).unwrap();
        run.ends_with(2, &[&format!("bad.toml:{line}: "), &format!("{line} | {source_line}")]);

        let error = Scene::load(path).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        let in_library = error.to_string().replace(sandbox.path("").to_str().unwrap(), "");
        assert!(run.stderr.contains(&in_library), "{in_library}");
    }
    assert_eq!(sandbox.files(), ["bad.toml"]);
}

#[test]
fn too_many_of_a_thing_names_the_limit() {
    let sandbox = Sandbox::without_driver();
    let targets: String = (0..17).map(|index| format!("[target.t{index}]\n")).collect();
    for (text, phrases) in [
        ("[[light]]\n".repeat(65), ["`light`", "the limit is 64"]),
        ("[[light]]\nshadows = true\n".repeat(5), ["shadows", "the limit is 4"]),
        ("[[fog_volume]]\n".repeat(33), ["`fog_volume`", "the limit is 32"]),
        (targets, ["`target`", "the limit is 16"]),
        (format!("a = {}", "[".repeat(100_000)), ["a.toml:1: ", "..."]),
    ] {
        sandbox.write("a.toml", text);
        sandbox.run("bench a.toml").ends_with(2, &phrases);
    }
    std::fs::File::create(sandbox.path("a.toml")).unwrap().set_len((32 << 20) + 1).unwrap();
    sandbox.run("info a.toml").ends_with(2, &["a.toml", "the limit is 32 MiB"]);
}

#[test]
fn bad_arguments_say_what_is_wrong() {
    let sandbox = Sandbox::without_driver();
    sandbox.write("binary.toml", b"# caf\xe9");
    sandbox.write("folder.toml/a", "");
    sandbox.write("broken.glb", "glTF");
    for (arguments, phrase) in [
        ("rendre glass", "render"),
        ("render glass", "--output"),
        ("render glass -o a.png --size 16385x1", "16384"),
        ("render glass -o a.png --size 0x10", "--size"),
        ("view glass --size 640", "WIDTHxHEIGHT"),
        ("render glass -o a.png --time nan", "--time"),
        ("render glass -o a.tiff", ".png"),
        ("render glass -o a.png --frames 0..2", "%04d"),
        ("render glass -o a%02d.png", "--frames"),
        ("render glass -o a%d.png --frames 2..2", "no frame"),
        ("render glass -o a%d.png --frames 2", "A..B"),
        ("render glass -o a%d.png --frames 0..2 --fps 0", "--fps"),
        ("render glass -o a%d.png --frames 0..2 --time 1", "--time"),
        ("bench glass --frames 0", "--frames"),
        ("info fog-cube", "did you mean `fog-cubes`?"),
        ("scenes valey", "did you mean `valley`?"),
        ("info model.fbx", ".gltf"),
        ("info lost.toml", "lost.toml"),
        ("info lost.glb", "error: lost.glb: "),
        ("info broken.glb", "error: broken.glb: "),
        ("info binary.toml", "UTF-8"),
        ("info folder.toml", "not a regular file"),
    ] {
        sandbox.run(arguments).ends_with(2, &[phrase]);
    }
    assert_eq!(sandbox.files(), ["binary.toml", "broken.glb", "folder.toml"]);
}

#[test]
fn odd_scenes_draw_something_sensible() {
    const GREY: [u8; 4] = [89, 89, 89, 255];
    const WHITE: [u8; 4] = [255; 4];
    let white_cube = format!("{CUBE}material.shading = 'unlit'\n");
    let screen = |target, x| {
        format!("[target.{target}]\n{CUBE}position = [{x}, 0, 0]\nmaterial.texture = 'target:{target}'\n")
    };
    let scenes = [
        (String::new(), GREY),
        (format!("{white_cube}scale = 0"), GREY),
        (format!("{white_cube}grid.count = [0, 1, 1]"), GREY),
        (format!("camera = {{ position = [0, 3, 0], up = [0, 1, 0] }}\n{white_cube}"), WHITE),
        (format!("camera = {{}}\n{white_cube}{}{}", screen("a", -1.2), screen("b", 1.2)), WHITE),
    ];
    crate::common::on_each_driver(|renderer| {
        for (text, middle) in &scenes {
            let picture = renderer.render(&Scene::from_toml(text, "").unwrap(), [32, 32], 0.0).unwrap();
            assert_eq!([picture.pixel(16, 16), picture.pixel(0, 0)], [Some(*middle), Some(GREY)], "{text}");
        }
    });
}
