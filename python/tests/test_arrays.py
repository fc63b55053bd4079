"""Arrays and trimesh objects in place of files."""

import pickle

import numpy as np
import pytest
import trimesh
from PIL import Image

import fogbank

SIZE = (32, 32)
PATCHES = np.uint8([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [51, 102, 153]]])


@pytest.mark.parametrize(
    "texture",
    [
        PATCHES,
        PATCHES / 255,
        (PATCHES / 255).astype(np.float16),
        PATCHES.astype(np.int64),
        (PATCHES.astype(np.uint16) * 257).astype(">u2"),
        np.asfortranarray(PATCHES),
        np.ascontiguousarray(PATCHES[::-1, :, ::-1])[::-1, :, ::-1],
        Image.fromarray(PATCHES).quantize(),
    ],
)
def test_a_texture_of_any_type_and_stride_shows_its_pixels(renderer, stage, texture):
    material = dict(shading="unlit", texture=dict(file=texture, filter="nearest"))
    scene = stage(dict(mesh="quad", scale=2, material=material))
    for same in [scene, pickle.loads(pickle.dumps(scene))]:
        assert (renderer.render(same, SIZE).image[8::16, 8::16, :3] == PATCHES).all()


def test_a_grid_is_indexed_by_z_y_and_x(renderer, stage):
    grid = np.zeros((3, 2, 2))
    grid[:, 1, 0] = 1
    scene = stage(fog_volume=[dict(shape="box", scale=2, density=0.5, density_map=grid)])
    transmittance = renderer.render(scene, SIZE, layers=["transmittance"]).transmittance
    assert np.allclose(transmittance[3::25, 3::25], [[np.exp(-1), 1], [1, 1]], atol=0.01)


def test_an_environment_of_floats_is_linear_light(renderer, stage):
    scene = stage(dict(mesh="quad", scale=2), environment=dict(map=np.full((4, 8, 3), [0.25, 0.5, 2])))
    assert np.allclose(renderer.render(scene, SIZE, layers=["color"]).color[16, 16, :3], [0.25, 0.5, 2], rtol=0.01)


def test_a_photograph_sets_the_size_and_is_fogged_by_its_depths(renderer):
    image, depth = np.full((6, 10, 3), 255, np.uint8), np.linspace(1, 4, 60).reshape(6, 10)
    fog = dict(mode="exp", visibility=6, color=[0, 0, 0], distance="depth")
    frame = renderer.render(
        fogbank.Scene(backdrop=dict(image=image, depth=depth), camera={}, fog=fog), layers=["color"]
    )
    assert np.allclose(frame.color[..., 0], np.exp(-0.5 * depth), atol=0.002)
    with pytest.raises(ValueError, match=r"`backdrop.depth`.*swapped"):
        fogbank.Scene(backdrop=dict(image=image, depth=depth.T))


def test_a_trimesh_box_keeps_its_edges_and_a_ball_is_smooth(renderer, stage):
    box = renderer.render(stage(dict(mesh=trimesh.creation.box())), SIZE, layers=["normal"])
    assert np.allclose(box.normal[9:23, 9:23], [0, 0, 1], atol=1e-3)
    ball = renderer.render(stage(dict(mesh=trimesh.creation.icosphere(2))), SIZE, layers=["normal"])
    assert np.allclose(ball.normal[16, 6:26, 0], (np.arange(6, 26) - 15.5) / 16, atol=0.03)


def test_a_trimesh_keeps_its_colours_textures_and_nodes(renderer, stage):
    painted, textured = trimesh.creation.box(), trimesh.creation.box()
    painted.visual.face_colors = [200, 100, 50, 255]
    image = Image.new("RGB", (2, 2), (0, 255, 0))
    textured.visual = trimesh.visual.TextureVisuals(
        np.zeros((8, 2)), trimesh.visual.material.PBRMaterial(baseColorTexture=image)
    )
    world = trimesh.Scene()
    world.add_geometry(textured, transform=trimesh.transformations.translation_matrix([0.5, 0, 0]))
    unlit = dict(shading="unlit")
    scene = stage(dict(mesh=painted, position=[-0.5, 0, 0], material=unlit), dict(mesh=world, material=unlit))
    row = renderer.render(pickle.loads(pickle.dumps(scene)), SIZE).image[16, 8::16, :3]
    assert np.allclose(row, [[200, 100, 50], [0, 255, 0]], atol=1)


def test_poses_colours_and_fog_upload_and_compile_nothing(renderer, stage):
    triangle = dict(positions=[[0, 0, 0], [1, 0, 0], [0, 1, 0]])
    objects = [
        dict(mesh=trimesh.creation.box()),
        dict(mesh=triangle),
        dict(mesh="teapot", material=dict(texture=PATCHES)),
    ]
    scene, created = stage(*objects, fog=dict(mode="exp")), []
    for step in range(12):
        for thing in scene.object:
            thing.matrix = trimesh.transformations.rotation_matrix(step / 10, [0, 0, 1])
            thing.material.color = [step / 12, 0.5, 0.5]
        scene.fog.density = 0.1 + step / 100
        renderer.render(scene, SIZE, layers=["depth", "instance"])
        created.append(renderer.stats["objects_created"])
    assert created[4] == created[-1]


def test_a_point_cloud_has_the_colours_of_its_bytes(renderer, stage):
    cloud = trimesh.PointCloud([[0, 0, 0], [5, 5, 0]], [[128, 64, 200]] * 2)
    assert renderer.render(stage(dict(mesh=cloud, point_size=1)), (8, 8)).image[4, 4].tolist() == [128, 64, 200, 255]
    with pytest.raises(ValueError, match=r"object\[0\].mesh.vertices.*nan"):
        stage(dict(mesh=trimesh.PointCloud([[0, 0, 0], [np.nan, 0, 0]])))


def test_splats_from_arrays_blend_in_encoded_colour_and_pickle(renderer):
    splats = dict(
        positions=np.zeros((1, 3)), scales=np.full((1, 3), 50), opacities=[0.5], colors=np.uint8([[200, 0, 100]])
    )
    scene = fogbank.Scene(background=[0, 0, 0], camera=dict(orthographic=1), object=[dict(mesh=splats)])
    image = renderer.render(pickle.loads(pickle.dumps(scene)), size=SIZE).image
    assert np.abs(image.astype(int) - [100, 0, 50, 255]).max() <= 1
    with pytest.raises(ValueError, match=r"mesh.rotations` must have the shape \(N, 4\)"):
        scene.object[0].mesh = dict(splats, rotations=np.ones((1, 3)))
