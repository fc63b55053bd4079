"""What a frame holds."""

import io
import json
import pickle

import numpy as np
from PIL import Image

import fogbank

SIZE = (40, 32)


def test_layers_and_the_camera_are_those_of_the_command(renderer, run, tmp_path):
    names = ["color", "clear", "depth", "range", "transmittance", "normal", "id", "label", "instance"]
    frame = pickle.loads(pickle.dumps(renderer.render("fog-cubes", SIZE, time=0.5, layers=names)))
    options = [f"--layer={name}={name}.npy" for name in names] + ["--device", renderer.stats["device"]]
    run(
        "-m", "fogbank", "render", "fog-cubes", "-o", "a.png", "--size=40x32", "--time=0.5", "--camera=a.json", *options
    )
    assert (np.asarray(Image.open(tmp_path / "a.png").convert("RGBA")) == frame.image).all()
    for name in names:
        np.testing.assert_array_equal(getattr(frame, name), np.load(tmp_path / f"{name}.npy"), strict=True)
    assert frame.camera.K.tolist() == json.loads((tmp_path / "a.json").read_text())["K"]


def test_a_frames_camera_can_be_given_back(renderer):
    scene = fogbank.Scene(object=[dict(mesh="teapot")], light=[{}])
    first = renderer.render(scene, SIZE, layers=["depth"])
    (fx, _, cx), (_, fy, cy), _ = first.camera.K
    scene.camera = dict(world_from_camera=first.camera.world_from_camera, intrinsics=[fx, fy, cx, cy])
    assert np.allclose(renderer.render(scene, SIZE, layers=["depth"]).depth, first.depth, rtol=1e-4)


def test_instances_have_their_labels_boxes_and_poses(renderer, stage):
    scene = stage(dict(mesh="quad", scale=0.5, label=7, grid=dict(count=[2, 1, 1], step=[1, 0, 0])))
    frame = renderer.render(scene, (32, 32), layers=["instance"])
    found = [(it.instance, it.id, it.label, it.bbox, it.pixels, it.world_from_object[0, 3]) for it in frame.instances]
    assert found == [(1, 1, 7, (4, 12, 8, 8), 64, -0.5), (2, 1, 7, (20, 12, 8, 8), 64, 0.5)]


def test_a_frame_shows_itself_saves_and_explains_a_pixel(renderer, stage, tmp_path):
    scene = stage(dict(mesh="quad", material=dict(shading="unlit", color=[1, 0, 0, 0.5])))
    frame = renderer.render(scene, SIZE)
    frame.image[0, 0] = 255
    frame.save(tmp_path / "a.png")
    for file in [tmp_path / "a.png", io.BytesIO(frame._repr_png_())]:
        assert (np.asarray(Image.open(file).convert("RGBA")) == frame.image).all()
    explanation = renderer.explain(scene, (20, 16), SIZE)
    assert explanation["color"] == frame.image[16, 20].tolist()
    assert "object[0]" in str(explanation)
