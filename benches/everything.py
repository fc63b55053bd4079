#!/usr/bin/env python3
"""Times fogbank through the library, the command, Python and the viewer, and prints a Markdown table for each.

The programs in a row take turns. A time is the median of the rounds, and so is a ratio. See docs/performance.md.
"""

import argparse
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

SCENES = [*sorted(map(str, Path(__file__).parent.glob("scenes/*.toml"))), "fog-cubes", "shafts", "valley", "campfire"]
MODEL_ENDINGS = (".glb", ".gltf", ".obj", ".stl", ".ply")
SECONDS_OF_FRAMES = 1.5

PYTHON_PROGRAM = """
import sys, fogbank
scene, size, device, output = sys.argv[1:]
renderer = fogbank.Renderer(device=device or None)
renderer.render(fogbank.Scene.load(scene), size=tuple(map(int, size.split("x")))).save(output)
"""
F3D_PROGRAM = """
import sys, f3d
model, size, output = sys.argv[1:]
f3d.Engine.autoload_plugins()
engine = f3d.Engine.create(offscreen=True)
engine.window.size = tuple(map(int, size.split("x")))
engine.scene.add(model)
engine.window.render_to_image().save(output)
"""

Timer = Callable[[], float]


def run(command: Sequence[str], environment: Mapping[str, str] | None = None) -> str:
    done = subprocess.run(command, env={**os.environ, **(environment or {})}, capture_output=True, text=True)
    if done.returncode != 0:
        raise ChildProcessError(done.stderr.strip() or f"{command[0]} ended with the status {done.returncode}")
    return done.stdout


def process_ms(command: Sequence[str], has_caches: bool) -> float:
    """Without caches, both fogbank's pipeline cache and the driver's start in an empty folder."""
    with tempfile.TemporaryDirectory() as empty:
        caches = ["XDG_CACHE_HOME", "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"]
        start = time.perf_counter()
        run(command, {} if has_caches else dict.fromkeys(caches, empty))
        return 1000 * (time.perf_counter() - start)


def size_of(scene: str) -> str:
    """A benchmark's scene names its size in its first line."""
    first_line = Path(scene).read_text(encoding="utf-8").partition("\n")[0] if scene.endswith(".toml") else ""
    found = re.match(r"#.*\b(\d+x\d+)", first_line)
    return found[1] if found else "1280x720"


@dataclass
class Benchmark:
    fogbank: str
    against: str | None
    device: str
    rounds: int
    picture: str

    def command(self, program: str, verb: str, scene: str) -> list[str]:
        return [program, verb, scene, "--size", size_of(scene), *(["--device", self.device] if self.device else [])]

    def frame_timer(self, program: str, scene: str) -> Timer:
        def frame_ms(frames: int) -> float:
            report = run([*self.command(program, "bench", scene), "--json", "--frames", str(frames)])
            return float(json.loads(report)["ms_per_frame"])

        frames = max(2, round(1000 * SECONDS_OF_FRAMES / frame_ms(1)))
        return partial(frame_ms, frames)

    def row(self, scene: str, timers: Sequence[Timer]) -> list[str]:
        """The scene's name, the first timer's time, and for each other timer its time and the first one's over it."""
        rounds = [[timer() for timer in timers] for _ in range(self.rounds)]
        cells = [Path(scene).stem, f"{median(times[0] for times in rounds):.0f} ms"]
        for other in range(1, len(timers)):
            cells.append(f"{median(times[other] for times in rounds):.0f} ms")
            cells.append(f"{median(times[0] / times[other] for times in rounds):.2f}")
        return cells

    def library(self, scene: str) -> list[str]:
        programs = [self.fogbank, *filter(None, [self.against])]
        return self.row(scene, [self.frame_timer(program, scene) for program in programs])

    def processes(self, scene: str, ours: Sequence[str], other: Sequence[str] | None = None) -> list[str]:
        commands = [ours, *filter(None, [other])]
        for command in commands:
            run(command)
        warm, empty = (self.row(scene, [partial(process_ms, it, kept) for it in commands]) for kept in (True, False))
        return warm + empty[1:]

    def render(self, program: str, scene: str) -> list[str]:
        return [*self.command(program, "render", scene), "--output", self.picture]

    def the_command(self, scene: str) -> list[str]:
        other = self.render(self.against, scene) if self.against else None
        return self.processes(scene, self.render(self.fogbank, scene), other)

    def f3d(self, model: str) -> list[str]:
        peer = [sys.executable, "-c", F3D_PROGRAM, model, size_of(model), self.picture]
        return self.processes(model, self.render(self.fogbank, model), peer)

    def python(self, scene: str) -> list[str]:
        arguments = [scene, size_of(scene), self.device, self.picture]
        return self.processes(scene, [sys.executable, "-c", PYTHON_PROGRAM, *arguments])

    def viewer(self, scene: str) -> list[str]:
        return self.processes(scene, [*self.command(self.fogbank, "view", scene), "--frames", "1"])


def print_table(title: str, columns: Sequence[str], scenes: Sequence[str], row: Callable[[str], list[str]]) -> None:
    print(f"\n## {title}\n\n| Scene | {' | '.join(columns)} |\n{'| --- ' * (len(columns) + 1)}|")
    for scene in scenes:
        try:
            print(f"| {' | '.join(row(scene))} |", flush=True)
        except ChildProcessError as error:
            print(f"| {Path(scene).stem} | {str(error).splitlines()[-1]} |", flush=True)


def main() -> None:
    kinds = ["library", "command", "f3d", "python", "viewer"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", default=SCENES, help="built-in scenes, scene files, models or grids")
    parser.add_argument("--fogbank", default="fogbank", metavar="PROGRAM", help="the build to time")
    parser.add_argument("--against", metavar="PROGRAM", help="another build, such as the last release")
    parser.add_argument("--device", default="", help="part of a device's name")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--only", action="append", choices=kinds, help="print only this table; repeatable")
    options = parser.parse_args()

    scenes, models = options.scenes, [it for it in options.scenes if it.lower().endswith(MODEL_ENDINGS)]
    has_display = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    needs = {
        "f3d": None if models and importlib.util.find_spec("f3d") else "a model, and `pip install f3d`",
        "python": None if importlib.util.find_spec("fogbank") else "the Python package",
        "viewer": None if has_display else "a display, such as that of `xvfb-run`",
    }
    other = ["Other build", "Ratio"] if options.against else []
    caches, peer = ["Warm caches", "Empty caches"], ["F3D", "Ratio"]
    with tempfile.TemporaryDirectory() as folder:
        it = Benchmark(options.fogbank, options.against, options.device, options.rounds, f"{folder}/picture.png")
        tables = {
            "library": ("A frame of `Renderer::draw`", ["Time", *other], scenes, it.library),
            "command": ("The process of `render`", [caches[0], *other, caches[1], *other], scenes, it.the_command),
            "f3d": ("A model to a PNG", [caches[0], *peer, caches[1], *peer], models, it.f3d),
            "python": ("A Python process that saves a picture", caches, scenes, it.python),
            "viewer": ("The process of `view`, for one picture", caches, scenes, it.viewer),
        }
        for kind in options.only or kinds:
            if need := needs.get(kind):
                print(f"\nThe table `{kind}` needs {need}.")
            else:
                print_table(*tables[kind])


if __name__ == "__main__":
    main()
