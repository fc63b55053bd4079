import os
import subprocess
import sys
from collections.abc import Callable, Iterator

import pytest

import fogbank

DEVICE = os.environ.get("FOGBANK_TEST_DEVICES", "llvmpipe" if sys.platform == "linux" else "").split(",")[0] or None


@pytest.fixture(scope="session")
def renderer() -> Iterator[fogbank.Renderer]:
    with fogbank.Renderer(DEVICE, validate=True) as renderer:
        yield renderer


@pytest.fixture
def stage() -> Callable[..., fogbank.Scene]:
    """Makes a scene that is seen in parallel from z = 5, and spans -1 to 1."""

    def make(*objects, **keys):
        return fogbank.Scene(**{"background": [0, 0, 0], "camera": dict(orthographic=2), **keys}, object=objects)

    return make


@pytest.fixture
def run(tmp_path) -> Callable[..., subprocess.CompletedProcess[str]]:
    """Runs Python with some arguments in a folder of its own."""

    def run(*arguments, status=0):
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True, timeout=600)
        assert done.returncode == status, done.stderr
        return done

    return run
