"""Draws scenes."""

import atexit
import json
import operator
import os
import weakref
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from . import _native, _warnings
from ._frame import Calibration, Explanation, Frame, Instance
from ._scene import FilePath, Scene, as_scene, seconds

DEFAULT_SIZE = (1280, 720)


class Renderer:
    """A Vulkan device, with what it has uploaded and compiled. Threads that share one take turns.

    It starts when it is first used, and again in each new process. So it may be made before a fork, and it pickles.
    """

    def __init__(self, device: str | int | None = None, validate: bool = False) -> None:
        """`device` is a part of a device's name, or its number. With `validate`, any validation message is an error."""
        self._options = (None if device is None else str(device), validate)
        self._by_process: dict[int, _native.Renderer] = {}
        _all_renderers.add(self)

    def _started(self) -> _native.Renderer:
        process = os.getpid()
        return self._by_process.get(process) or self._by_process.setdefault(process, _native.Renderer(*self._options))

    def render(
        self, scene: Scene | FilePath, size: Sequence[int] | None = None, time: float = 0, layers: Iterable[str] = ()
    ) -> Frame:
        """As `fogbank.render`, on this renderer."""
        built, names = as_scene(scene)._owner.built(), [layers] if isinstance(layers, str) else list(layers)
        try:
            buffers, text = self._started().render(built, _size_of(built, size), seconds(time), names)
        finally:
            _warnings.pass_on()
        (image, *arrays), (camera, instances) = map(np.asarray, buffers), json.loads(text)
        camera.update(
            K=np.array(camera["K"]), world_from_camera=np.array(camera["world_from_camera"]), size=tuple(camera["size"])
        )
        for it in instances or ():
            it.update(world_from_object=np.array(it["world_from_object"]), bbox=tuple(it["bbox"]))
        instances = instances and [Instance(**it) for it in instances]
        return Frame(image, Calibration(**camera), dict(zip(map(str.lower, names), arrays, strict=True)), instances)

    def explain(
        self, scene: Scene | FilePath, pixel: Sequence[int], size: Sequence[int] | None = None, time: float = 0
    ) -> Explanation:
        """Lists every fragment, fog and blend that makes the pixel (x, y)."""
        built = as_scene(scene)._owner.built()
        try:
            keys, text = self._started().explain(built, _size_of(built, size), seconds(time), _pair(pixel, "pixel"))
        finally:
            _warnings.pass_on()
        explanation = Explanation(json.loads(keys))
        explanation.text = text
        return explanation

    @property
    def stats(self) -> dict[str, Any]:
        """The `device`, what the last frame cost, the `memory_bytes` in use, and the Vulkan `objects_created`."""
        return dict(json.loads(self._started().stats()))

    def close(self) -> None:
        """Frees the device. Using the renderer again starts it anew."""
        if started := self._by_process.pop(os.getpid(), None):
            started.close()

    def __enter__(self) -> "Renderer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Renderer, self._options


def _pair(numbers: Sequence[int], name: str) -> list[int]:
    try:
        pair = [operator.index(number) for number in numbers]
    except TypeError:
        pair = []
    if len(pair) != 2 or not all(0 <= number < 1 << 32 for number in pair):
        raise ValueError(f"`{name}` must be two whole numbers of pixels, not {numbers!r}")
    return pair


def _size_of(scene: _native.Scene, size: Sequence[int] | None) -> Sequence[int]:
    return (scene.backdrop_size or DEFAULT_SIZE) if size is None else _pair(size, "size")


_all_renderers: weakref.WeakSet[Renderer] = weakref.WeakSet()
_shared = Renderer()


@atexit.register
def _close_all() -> None:
    """A driver that is still drawing would crash when its library is unloaded."""
    for renderer in list(_all_renderers):
        renderer.close()


def render(
    scene: Scene | FilePath, size: Sequence[int] | None = None, time: float = 0, layers: Iterable[str] = ()
) -> Frame:
    """Draws `scene` as it is `time` seconds in, with the one renderer that each process has for this.

    `size` is (width, height): by default the backdrop's, or 1280 by 720. `layers` names any of color, clear, depth,
    range, transmittance, transmittance_rgb, normal, id, label and instance.
    """
    return _shared.render(scene, size, time, layers)


def explain(
    scene: Scene | FilePath, pixel: Sequence[int], size: Sequence[int] | None = None, time: float = 0
) -> Explanation:
    """Lists every fragment, fog and blend that makes the pixel (x, y) of that picture."""
    return _shared.explain(scene, pixel, size, time)
