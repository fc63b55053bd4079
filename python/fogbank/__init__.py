"""A renderer that gets fog and transparency right, with or without a GPU.

>>> import fogbank
>>> scene = fogbank.Scene(fog=dict(mode="exp", density=0.1), object=[dict(mesh="teapot")])
>>> frame = fogbank.render(scene, size=(640, 480), layers=["depth"])
>>> frame.image.shape, frame.depth.shape
((480, 640, 4), (480, 640))
"""

import importlib
import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from ._frame import Calibration, Explanation, Frame, Instance
    from ._renderer import Renderer, explain, render
    from ._scene import Scene, info
    from ._warnings import SceneWarning

__all__ = [
    "Calibration",
    "Explanation",
    "Frame",
    "Instance",
    "Renderer",
    "Scene",
    "SceneWarning",
    "explain",
    "info",
    "render",
]
__version__ = _native.VERSION

if not TYPE_CHECKING:

    def __getattr__(name):
        # The command needs no NumPy, and must be running before NumPy starts threads that would take its signals.
        if name in __all__:
            for module in map(
                importlib.import_module, ["fogbank._warnings", "fogbank._frame", "fogbank._scene", "fogbank._renderer"]
            ):
                if hasattr(module, name):
                    return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'fogbank' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]


def _offer_cpu_driver() -> None:
    package = importlib.util.find_spec("fogbank_cpu")
    if package and package.origin:
        folder = Path(package.origin).parent
        _native.offer_spare_driver(folder / "loader.so", folder / "driver.so")


_offer_cpu_driver()
