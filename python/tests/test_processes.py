"""Threads, forks, signals and long runs."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import fogbank

LOADER = """
import multiprocessing, sys
import numpy as np
import fogbank

def draw(scene):
    # A new texture makes the worker build mip levels, which uses a pool of threads.
    scene.object[0].material.texture = np.full((512, 512), 200, np.uint8)
    return fogbank.render(scene, (32, 32), layers=["depth"])

if __name__ == "__main__":
    scene = fogbank.Scene(object=[dict(mesh="teapot")], environment={})
    own = draw(scene)
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        for frame in pool.map(draw, [scene] * 4):
            assert (frame.image == own.image).all() and (frame.depth == own.depth).all()
    assert (draw(scene).image == own.image).all()
"""

INTERRUPTED = """
import signal
import fogbank
# A process that a shell has started in the background ignores SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)
scene = fogbank.Scene.load("clouds")
fogbank.render(scene, (64, 64))
scene.quality = 256
try:
    print(flush=True)
    fogbank.render(scene, (1000, 1000))
except KeyboardInterrupt:
    print(fogbank.render("fog-cubes", (8, 8)))
"""

SOAK = """
import resource, sys
import numpy as np
import fogbank

dice, peaks = np.random.default_rng(0), []
for number in range(int(sys.argv[1])):
    mesh = dict(positions=dice.normal(size=(30, 3)))
    material = dict(color=dice.uniform(size=4), texture=dice.uniform(size=(8, 8)))
    scene = fogbank.Scene(fog=dict(end=dice.uniform(5, 50)), object=[dict(mesh=mesh, material=material)])
    fogbank.render(scene, (32, 32), layers=["depth", "instance"])
    if number % 100 == 0:
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
print(peaks[len(peaks) // 2], peaks[-1])
"""


@pytest.mark.parametrize("method", ["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
def test_workers_draw_what_their_parent_has_drawn(run, tmp_path, method):
    (tmp_path / "loader.py").write_text(LOADER)
    assert "Error" not in run("loader.py", method).stderr


def test_threads_share_a_renderer(renderer, stage):
    def red(level):
        scene = stage(dict(mesh="quad", scale=2, material=dict(shading="unlit", color=f"#{level:02x}0000")))
        return int(renderer.render(scene, (8, 8)).image[4, 4, 0])

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(red, range(100, 200))) == list(range(100, 200))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends no SIGINT to another process")
def test_ctrl_c_stops_a_long_picture_and_the_renderer_goes_on():
    with subprocess.Popen([sys.executable, "-c", INTERRUPTED], stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.5)
        process.send_signal(signal.SIGINT)
        assert "8x8" in process.communicate(timeout=120)[0]
    assert process.returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no module `resource`")
def test_memory_is_flat_over_changing_scenes(run):
    frames = 100_000 if os.environ.get("FOGBANK_SOAK") == "full" else 1500
    halfway, last = map(int, run("-c", SOAK, str(frames)).stdout.split())
    assert last <= 1.03 * halfway


def test_the_command_has_its_exit_status(run):
    assert "showcase" in run("-m", "fogbank", "scenes").stdout
    assert "no such scene" in run("-m", "fogbank", "info", "no such scene", status=2).stderr
    assert fogbank.__version__ in run("-m", "fogbank", "--version").stdout
