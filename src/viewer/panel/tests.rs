//! Works the panel without a window: widgets are found by their text, and clicked.

use egui::{Event, Modifiers, PointerButton, Pos2, Rect, Shape};

use super::*;
use crate::{
    Blend, BlendFactor, BlendOp, DeviceInfo, Equation, FogMode, FogRule, LightKind, Scene, Stats,
    Transparency,
};

const TABS: [&str; 6] = ["Materials", "Particles", "Lights", "Picture", "Cost", "Fog"];

struct Bench {
    context: egui::Context,
    panel: Panel,
    document: Document,
    actions: Vec<Action>,
    texts: Vec<(String, Rect)>,
}

impl Bench {
    fn new(scene: Scene) -> Self {
        let (context, document) = (egui::Context::default(), Document::new(Source::new("test.toml"), scene));
        set_style(&context);
        let mut bench = Self { context, panel: Panel::default(), document, actions: vec![], texts: vec![] };
        bench.send([]);
        bench
    }

    fn of(text: &str) -> Self {
        Self::new(Scene::from_toml(text, ".").unwrap())
    }

    /// One frame for each event, and two for the layout to settle.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        let (name, driver, vulkan_version, lacks) = Default::default();
        let device = DeviceInfo { name, kind: "cpu", driver, vulkan_version, usable: true, lacks };
        let stats = Stats { passes: vec![("opaque", 1.5)], draw_calls: 7, ..Stats::default() };
        let status = Status {
            stats: Some(stats),
            is_blank: false,
            is_draft: false,
            device,
            size: [1280, 1200],
            awaited: None,
        };
        for events in events.into_iter().map(|event| vec![event]).chain([vec![], vec![]]) {
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 1200.0)));
            let input = egui::RawInput { events, screen_rect, ..Default::default() };
            let mut output = self
                .context
                .run_ui(input, |ui| _ = self.panel.show(ui, &mut self.document, &status, &mut self.actions));
            output.textures_delta.clear();
            let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
                Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect())),
                _ => None,
            });
            self.texts = texts.collect();
        }
    }

    /// The last one drawn, so that an open menu wins.
    fn find(&self, text: &str) -> Pos2 {
        let found = self.texts.iter().rfind(|(shown, _)| shown == text);
        found.unwrap_or_else(|| panic!("no `{text}` among {:?}", self.texts)).1.center()
    }

    fn shows(&self, part: &str) -> bool {
        self.texts.iter().any(|(shown, _)| shown.contains(part))
    }

    fn click_at(&mut self, pos: Pos2) {
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.send([Event::PointerMoved(pos), button(true), button(false)]);
    }

    fn click(&mut self, texts: &[&str]) {
        texts.iter().for_each(|text| self.click_at(self.find(text)));
    }

    /// Clicks the middle of the slider in the row of `key`.
    fn halve(&mut self, key: &str) {
        self.click_at(egui::pos2(184.0, self.find(key).y));
    }

    /// Clicks the switch in the row of `key`.
    fn toggle(&mut self, key: &str) {
        self.click_at(egui::pos2(119.0, self.find(key).y));
    }

    fn first_material(&self) -> &crate::Material {
        let scene = &self.document.scene;
        scene.material(scene.objects[0].material.unwrap()).unwrap()
    }
}

#[test]
fn looking_at_every_tab_changes_nothing() {
    let odd =
        "fog = { start = -1.23456789, end = 1e6 }\nlight = [{ intensity = 77.7777, color = [3, 2, 1] }]";
    let built_ins = Source::built_ins().map(|(name, _)| Source::new(name).load().unwrap());
    for scene in built_ins.chain([Scene::default(), Scene::from_toml(odd, ".").unwrap()]) {
        let mut document = Document::new(Source::new("test.toml"), scene.clone());
        document.follow_tracks();
        let (before, mut bench) = (format!("{:?}", document.scene), Bench::new(scene));
        bench.click(&TABS);
        assert_eq!(format!("{:?}", bench.document.scene), before);
        assert!(bench.actions.is_empty());
    }
}

#[test]
fn an_emitter_is_added_and_its_first_edit_keeps_its_glow() {
    let mut bench = Bench::of("object = [{ mesh = 'cube' }]");
    bench.click(&["Particles", "Add a fountain"]);
    assert!(bench.find("Cost").x < WIDTH - 20.0 && bench.document.moves());
    bench.halve("count");
    assert!((50..1000).contains(&bench.document.scene.emitters[0].count));
    bench.click(&["Materials", "emitter 1", "additive", "mirror"]);
    bench.halve("soft");
    let scene = &bench.document.scene;
    let material = scene.material(scene.emitters[0].material.unwrap()).unwrap();
    let glow = crate::Texture::glow().with_wrap(crate::Wrap::Mirror);
    assert_eq!((material.blend, &material.texture), (Some(Blend::Additive), &Some(glow)));
    assert!(material.soft.is_some_and(|soft| soft > 0.0) && scene.objects[0].material.is_none());
}

#[test]
fn a_hidden_panel_draws_nothing_but_errors() {
    let mut bench = Bench::of("");
    bench.panel.notice = Some("Saved".into());
    bench.panel.toggle();
    bench.send([]);
    assert_eq!(bench.texts, []);
    bench.document.file_error = Some(crate::Error::input("line 3 is wrong"));
    bench.send([]);
    assert!(bench.shows("line 3 is wrong"));
    bench.click(&["Dismiss"]);
    assert_eq!(bench.texts, []);
}

#[test]
fn fog_is_switched_on_at_the_scale_of_the_view() {
    let mut bench = Bench::of("camera.position = [0, 0, 0.2]");
    bench.click(&["linear"]);
    assert!(bench.shows("T = (end - d) / (end - start)"));
    bench.halve("start");
    let fog = bench.document.scene.fog.as_ref().unwrap();
    assert_eq!(fog.mode, FogMode::Linear);
    assert!((0.2..1.0).contains(&fog.start) && (0.2..1.0).contains(&fog.end), "{fog:?}");
}

#[test]
fn every_fog_mode_and_stage_can_follow_lit_fog() {
    for choice in ["linear", "exp2", "height", "none", "vertex", "vertex-color", "depth"] {
        let mut bench = Bench::of("fog = { mode = 'exp', scatter = 1 }");
        let before = bench.document.scene.fog.clone();
        bench.click(&[choice]);
        assert_ne!(bench.document.scene.fog, before, "{choice}");
        bench.document.scene.check().unwrap();
    }
}

#[test]
fn a_preset_becomes_an_equation_with_its_formula() {
    let mut bench = Bench::of("object = [{ mesh = 'cube' }]");
    bench.click(&["Materials", "additive"]);
    assert!(bench.shows("in fog: D + a·T·S"));
    bench.click(&["classic"]);
    assert!(bench.shows("in fog: D + a·(T·S + L)"));
    bench.click(&["equation", "add", "reverse-subtract"]);
    assert!(bench.shows("clear:  D - a·S"));
    let equation = Equation::new(BlendOp::ReverseSubtract, BlendFactor::SrcAlpha, BlendFactor::One);
    assert_eq!(
        *bench.first_material(),
        crate::Material::default().with_blend(equation).with_fog(FogRule::Classic)
    );
}

#[test]
fn a_materials_rows_follow_its_shading_and_the_keys_they_need() {
    let mut bench = Bench::of("object = [{ mesh = 'cube' }]");
    bench.click(&["Materials"]);
    assert!(bench.shows("shininess") && !bench.shows("metallic"));
    bench.click(&["pbr", "Glass and layers"]);
    assert!(bench.shows("metallic") && !bench.shows("shininess") && !bench.shows("its roughness"));
    bench.halve("clearcoat");
    bench.halve("its roughness");
    let material = bench.first_material();
    let halves = [material.clearcoat, material.clearcoat_roughness];
    assert!(halves.iter().all(|it| it.is_some_and(|it| (it - 0.5).abs() < 0.15)), "{material:?}");
    assert_eq!((material.metallic, material.ior), (None, None));
}

#[test]
fn only_the_chosen_material_changes() {
    let text = "material = { wood = {}, glass = { blend = 'alpha' } }
        object = [{ mesh = 'cube', material = 'wood' }, { mesh = 'teapot', material = 'glass' }]";
    let mut bench = Bench::of(text);
    bench.click(&["Materials", "additive"]);
    assert_eq!(bench.first_material().blend, None, "the first blended one is chosen at the start");
    bench.click(&["wood", "multiply"]);
    let blends: Vec<_> = bench.document.scene.materials().map(|(.., material)| material.blend).collect();
    assert_eq!(bench.first_material().blend, Some(Blend::Multiply));
    assert!(blends.contains(&Some(Blend::Additive)), "{blends:?}");
}

#[test]
fn lights_and_volumes_come_and_go() {
    let mut bench = Bench::of("object = [{ mesh = 'cube' }]");
    bench.click(&["Add a volume", "box", "Lights", "Add a light", "spot"]);
    bench.halve("elevation");
    let scene = &bench.document.scene;
    assert_eq!(scene.check().unwrap(), [""; 0]);
    assert_eq!(
        (scene.fog_volumes[0].shape, scene.lights[0].kind),
        (crate::VolumeShape::Box, LightKind::Spot)
    );
    assert!(scene.lights[0].direction[1].abs() < 0.1, "{:?} is not level", scene.lights[0].direction);
    bench.click(&["Remove", "Fog", "Remove"]);
    assert!(bench.document.scene.lights.is_empty() && bench.document.scene.fog_volumes.is_empty());
}

#[test]
fn a_cloud_is_shaped_and_lit() {
    let mut bench = Bench::of("object = [{ mesh = 'cube' }]\nlight = [{ kind = 'point' }]");
    bench.click(&["Add a volume"]);
    for name in ["cloud", "noise", "self_shadow"] {
        bench.toggle(name);
    }
    bench.halve("softness");
    bench.halve("  amount");
    bench.click(&["Lights"]);
    bench.toggle("tinted_shadows");
    bench.halve("radius");
    let scene = &bench.document.scene;
    let (volume, light) = (&scene.fog_volumes[0], &scene.lights[0]);
    assert_eq!(scene.check().unwrap(), [""; 0]);
    assert!(
        volume.density_map.is_some() && scene.has_self_shadow() && light.tinted_shadows && light.radius > 0.0
    );
    assert!(
        [volume.softness, volume.noise.unwrap().amount].iter().all(|it| (it - 0.5).abs() < 0.15),
        "{volume:?}"
    );
}

#[test]
fn wind_alone_sets_the_clock_going() {
    let moves = |text| Bench::of(text).document.moves();
    assert!(moves("fog = { mode = 'exp', noise = { wind = [1, 0, 0] } }"));
    assert!(moves("fog_volume = [{ noise = { wind = [0, 1, 0] } }]"));
    assert!(!moves("fog_volume = [{ noise = {} }]"));
}

#[test]
fn transparency_msaa_time_and_costs_are_there() {
    let mut bench = Bench::of("camera.orbit = [0, 20, 0]");
    bench.click(&["Picture", "weighted", "4×", "Cost"]);
    assert_eq!(
        (bench.document.scene.transparency, bench.document.scene.samples),
        (Transparency::Weighted, 4)
    );
    assert!(bench.shows("opaque") && bench.shows("1.50 ms") && bench.shows("7 draw calls"));
    bench.halve("Pause");
    assert!(bench.document.clock.paused && (25.0..45.0).contains(&bench.document.clock.time()));
}

#[test]
fn the_help_is_the_manuals_and_fits_the_window() {
    let mut bench = Bench::of("");
    bench.panel.shows_help = true;
    bench.send([]);
    for (control, effect) in CONTROLS {
        assert!(include_str!("../../../docs/viewer.md").contains(&format!("| {control} | {effect} |")));
        assert!(bench.texts.iter().any(|(text, place)| text == effect && place.right() < 1270.0), "{effect}");
    }
}

#[test]
fn a_layer_and_a_comparison_are_chosen_without_changing_the_scene() {
    let mut bench = Bench::of("fog = {}");
    let before = format!("{:?}", bench.document.scene);
    bench.click(&["Picture", "depth", "no fog"]);
    bench.halve("split");
    let inspector = &bench.panel.inspector;
    assert!(inspector.layer == Some(crate::Layer::Depth) && inspector.comparison.is_some());
    assert!((inspector.split - 0.5).abs() < 0.1 && format!("{:?}", bench.document.scene) == before);
}

#[test]
fn every_row_says_what_it_does_in_the_room_of_the_footer() {
    let built_ins = ["chapel", "crystal", "campfire", "valley", "blend-ops"]
        .map(|name| Source::new(name).load().unwrap());
    let mut hints = std::collections::BTreeSet::new();
    for scene in built_ins {
        let mut bench = Bench::new(scene);
        let footer_height = bench.panel.footer_height;
        for tab in TABS {
            bench.click(&[tab]);
            for y in (130..1140).step_by(16) {
                bench.send([Event::PointerMoved(egui::pos2(20.0, y as f32))]);
                let Some(hint) = bench.panel.hint.clone() else { continue };
                assert!(bench.shows(&hint) && bench.panel.footer_height == footer_height, "{hint}");
                hints.insert(hint);
            }
        }
    }
    assert!(hints.len() > 70 && hints.iter().all(|hint| hint.contains(' ')), "{hints:?}");
}

#[test]
fn the_menu_opens_a_built_in_scene() {
    let mut bench = Bench::of("");
    bench.click(&["test.toml", "fog-cubes"]);
    assert!(matches!(&bench.actions[..], [Action::Open(source)] if source.name() == "fog-cubes"));
}

#[test]
fn a_models_animation_and_camera_are_picked() {
    let mut bench = Bench::of("object = [{ mesh = 'tests/compatibility/tentacle.gltf' }]");
    assert!(!bench.document.moves());
    bench.click(&["default pose", "swell", "free", "front"]);
    assert!(bench.document.moves() && bench.document.scene.objects[0].animation == Some(1.into()));
    assert_eq!(bench.document.camera(1.0).position, [0.0, 1.0, 3.5]);
    bench.click(&["front", "free"]);
    assert!(bench.document.scene.camera.is_none());
}

impl Bench {
    /// Clicks the diamond in the row of `key`.
    fn key(&mut self, key: &str) {
        self.click_at(egui::pos2(8.0, self.find(key).y));
    }

    /// Clicks the ruler at a whole number of seconds.
    fn go_to(&mut self, second: &str) {
        let ticks = self.texts.iter().filter(|(_, place)| place.left() > WIDTH);
        self.click_at(ticks.into_iter().find(|(text, _)| text == second).unwrap().1.center());
    }
}

#[test]
fn a_slider_is_keyed_at_two_times_and_follows_its_track() {
    let mut bench = Bench::of("fog = { mode = 'exp', density = 0.5 }");
    bench.key("density");
    bench.go_to("4");
    bench.document.scene.fog.as_mut().unwrap().density = 0.1;
    assert!(bench.document.scene_to_draw().tracks.is_empty(), "the changed value is drawn");
    bench.key("density");
    let expected = crate::Track::new("fog.density").with_keyframe(0.0, 0.5).with_keyframe(4.0, 0.1);
    assert_eq!(bench.document.scene_to_draw().tracks, [expected]);
    bench.go_to("1");
    assert!(bench.shows("fog.density") && bench.shows("0.4"));

    bench.click(&["fog.density", "step"]);
    assert_eq!(bench.document.scene.fog.as_ref().unwrap().density, 0.5);
    for second in ["4", "0"] {
        bench.go_to(second);
        bench.key("density");
    }
    assert!(bench.document.scene.tracks.is_empty(), "a second click removes a keyframe");
}

#[test]
fn every_diamond_makes_a_track_that_changes_nothing_at_its_time() {
    let mut keys = std::collections::BTreeSet::new();
    for name in ["lighthouse", "crystal", "fire", "valley"] {
        let mut bench = Bench::new(Source::new(name).load().unwrap());
        bench.document.scene.tracks.clear();
        for tab in TABS {
            bench.click(&[tab]);
            let labels = bench.texts.iter().filter(|(_, place)| place.left() < 30.0 && place.top() > 125.0);
            for y in Vec::from_iter(labels.map(|(_, place)| place.center().y)) {
                bench.click_at(egui::pos2(8.0, y));
                let scene = &mut bench.document.scene;
                scene.check().unwrap_or_else(|error| panic!("{name}: {error}"));
                keys.extend(std::mem::take(&mut scene.tracks).into_iter().map(|track| track.key));
            }
        }
    }
    for key in [
        "fog.noise.amount",
        "fog_volume.0.density",
        "light.0.direction",
        "camera.fov",
        "exposure",
        "emitter.0.drag",
    ] {
        assert!(keys.contains(key), "{key} is not among {keys:?}");
    }
}

#[test]
fn removing_a_light_takes_its_tracks_and_renumbers_the_others() {
    let track = |light: u32| {
        format!("[[track]]\nkey = 'light[{light}].intensity'\ntimes = [0]\nvalues = [{light}]\n")
    };
    let mut bench = Bench::of(&format!("light = [{{}}, {{}}]\n{}{}", track(0), track(1)));
    bench.click(&["Lights"]);
    bench.click_at(bench.texts.iter().find(|(text, _)| text == "Remove").unwrap().1.center());
    assert_eq!(bench.document.scene.tracks, [crate::Track::new("light.0.intensity").with_keyframe(0.0, 1.0)]);
}

#[test]
fn keying_an_orbiting_camera_keeps_the_view_of_that_moment() {
    let mut bench = Bench::of("camera.orbit = [0, 45, 0]");
    bench.go_to("2");
    let pose = |document: &Document| document.scene.calibration([9, 9], 2.0).unwrap().world_from_camera;
    let (before, camera) = (pose(&bench.document), bench.document.camera(1.0));
    bench.document.key_camera(&camera);
    let after = pose(&bench.document);
    assert!(
        before.as_flattened().iter().zip(after.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-5),
        "{after:?}"
    );
    assert_eq!((bench.document.scene.tracks.len(), bench.document.camera(1.0).orbit), (2, [0.0; 3]));
}
