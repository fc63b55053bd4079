"""A scene's keys, as arguments and as attributes."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import fogbank

SIZE = (32, 32)
RED = dict(shading="unlit", color=[1, 0, 0])


def test_a_change_gives_the_picture_of_a_scene_that_was_made_so(renderer, stage):
    scene = stage(dict(mesh="cube"), dict(mesh="quad"))
    first = scene.object[1]
    del scene.object[0]
    first.material.shading = "unlit"
    first.material.color = np.float32([1, 0, 0])
    scene.fog.mode, scene.fog.density = "exp", 0.2
    scene.object.append(dict(mesh="sphere", position=(0.5, 0, 1)))
    made = stage(
        dict(mesh="quad", material=RED), dict(mesh="sphere", position=[0.5, 0, 1]), fog=dict(mode="exp", density=0.2)
    )
    assert (renderer.render(scene, SIZE).image == renderer.render(made, SIZE).image).all()

    scene.fog = None
    assert not scene.fog
    assert renderer.render(scene, SIZE).image[16, 10].tolist() == [255, 0, 0, 255]


def test_a_key_that_is_not_given_reads_as_its_default_or_its_fitted_value(tmp_path):
    scene = fogbank.Scene(object=[dict(mesh="cube", position=[100, 0, 0])])
    assert (scene.samples, scene.fog.density, scene.transparency, scene.object[0].label) == (1, 0.1, "exact", 0)
    assert np.allclose(scene.camera.target, [100, 0, 0], atol=0.5)
    with pytest.raises(ValueError, match="read-only"):
        scene.object[0].position[0] = 1

    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    model = fogbank.Scene.load(tmp_path / "a.obj")
    assert (model.samples, model.tone_map) == (4, "neutral")
    assert fogbank.info(model)["triangles"] == 1


def test_a_loaded_scene_keeps_its_picture_when_it_is_rebuilt_copied_or_saved(renderer, tmp_path):
    scene = fogbank.Scene.load("fog-cubes")
    picture = renderer.render(scene, SIZE).image
    scene.exposure = 1
    scene.save(tmp_path / "saved.toml")
    for same in [
        scene,
        copy.copy(scene),
        copy.deepcopy(scene),
        pickle.loads(pickle.dumps(scene)),
        tmp_path / "saved.toml",
    ]:
        assert (renderer.render(same, SIZE).image == picture).all()
    copy.copy(scene).exposure = 2
    assert scene.exposure == 1


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("matrix", np.eye(3), r"`object\[1\].matrix"),
        ("matrix", np.full((4, 4), np.nan), r"`object\[1\].matrix` must be a finite number"),
        ("matrix", np.eye(4) + np.eye(4, k=-3), "looks transposed"),
        ("position", [0, np.inf, 0], r"`object\[1\].position` must be a finite"),
        ("position", np.zeros((2, 2, 2)), r"`object\[1\].position` cannot take"),
        ("position", object(), r"`object\[1\].position` must hold numbers, not object"),
        ("label", -1, r"`object\[1\].label`"),
        ("label", 1 << 70, r"`object\[1\].label`"),
        ("postion", [0, 0, 0], "did you mean `position`"),
        ("material", dict(roughness=2), r"`object\[1\].material.roughness` must be from 0 to 1"),
        ("material", dict(texture=np.zeros((3, 8, 8))), r"`object\[1\].material.texture` must have the shape"),
        ("material", dict(texture=np.full((2, 2), 200.0)), "floats from 0 to 1"),
        ("mesh", dict(positions=np.zeros((3, 2))), r"`object\[1\].mesh.positions` must have the shape"),
        ("mesh", dict(positions=np.full((3, 3), np.nan)), r"`object\[1\].mesh.positions` must hold finite"),
        ("mesh", dict(positions=np.eye(3), indices=[[0, 1, 3]]), r"`object\[1\].mesh.indices` has 3"),
    ],
)
def test_a_wrong_value_is_named_at_once_and_changes_nothing(stage, key, value, message):
    scene = stage(dict(mesh="cube"), dict(mesh="cube"))
    before = repr(scene)
    with pytest.raises(ValueError, match=message):
        setattr(scene.object[1], key, value)
    assert repr(scene) == before
    with pytest.raises(ValueError, match=message):
        stage(dict(mesh="cube"), {"mesh": "cube", key: value})


def test_keys_that_do_not_go_together_fail_only_when_they_are_drawn(renderer, stage):
    scene = stage(dict(mesh="cube"))
    scene.camera.near = 2000
    with pytest.raises(ValueError, match=r"`camera.near` must be less than `far`"):
        renderer.render(scene, SIZE)
    scene.camera.near = 1
    assert renderer.render(scene, SIZE).image[16, 16, 0] > 100


def test_other_mistakes_raise_and_the_renderer_goes_on(renderer, stage):
    scene, endless = stage(dict(mesh="cube")), []
    endless.append(endless)
    for mistake, message in [
        (lambda: renderer.render(scene, (0, 4)), "each side must be"),
        (lambda: renderer.render(scene, (4.5, 4)), "`size` must be two whole numbers"),
        (lambda: renderer.render(scene, SIZE, time=np.nan), "`time` must be a finite"),
        (lambda: renderer.render(scene, SIZE, layers=["dept"]), "did you mean `depth`"),
        (lambda: renderer.explain(scene, (40, 4), SIZE), "40"),
        (lambda: fogbank.Scene.load("no such file.glb"), "no such file.glb"),
        (lambda: fogbank.Scene(light=endless), "nested too deeply"),
    ]:
        with pytest.raises(ValueError, match=message):
            mistake()
    with pytest.raises(AttributeError, match="layers="):
        _ = renderer.render(scene, SIZE).depth


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(fogbank.SceneWarning, match="`fog.density` is ignored") as caught:
        fogbank.Scene(fog=dict(mode="linear", density=1))
    assert Path(caught[0].filename) == Path(__file__)


def test_a_model_reads_outside_its_folder_only_if_that_is_allowed(tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    (tmp_path / "private.mtl").write_text("newmtl a\nKd 1 0 0\n")
    (tmp_path / "models/a.obj").write_text("mtllib ../private.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    monkeypatch.chdir(tmp_path)
    fogbank.Scene(allow_read=["."], object=[dict(mesh="models/a.obj")])
    with pytest.raises(ValueError, match="allow-read"):
        fogbank.Scene(object=[dict(mesh="models/a.obj")])


def test_a_track_takes_arrays_and_gives_the_picture_of_its_value(renderer, stage):
    moving, still = stage(dict(mesh="torus")), stage(dict(mesh="torus", rotation=[60, 0, 0]))
    moving.track = [dict(key="object.0.rotation", times=np.array([0, 2]), values=np.array([[0, 0, 0], [120, 0, 0]]))]
    assert np.array_equal(renderer.render(moving, SIZE, time=1).image, renderer.render(still, SIZE).image)
    moving.track[0].times = [0, 1, 2]
    with pytest.raises(ValueError, match=r"track\[0\].values"):
        renderer.render(moving, SIZE)
