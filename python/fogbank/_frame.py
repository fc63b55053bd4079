"""What a renderer returns."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native


@dataclass(frozen=True, eq=False)
class Calibration:
    """A picture's camera in OpenCV's axes: X right, Y down, Z forward. The first pixel's centre is (0, 0)."""

    K: NDArray[np.float64]
    """The intrinsic matrix, 3 x 3."""
    world_from_camera: NDArray[np.float64]
    """The pose, 4 x 4. A scene's `camera.world_from_camera` takes the same."""
    orthographic: bool
    """If true, `K` takes (x, y, 1) in place of (x/z, y/z, 1)."""
    size: tuple[int, int]
    near: float
    far: float
    time: float


@dataclass(frozen=True, eq=False)
class Instance:
    """One copy of one object, as a picture shows it."""

    instance: int
    """Its value in the layer `instance`."""
    id: int
    """Its value in the layer `id`, so its object is `scene.object[id - 1]`."""
    label: int
    world_from_object: NDArray[np.float64]
    """Its pose, 4 x 4."""
    bbox: tuple[int, int, int, int]
    """The box around its visible pixels, as in COCO: the first column, the first row, the width and the height."""
    pixels: int
    """The number of its visible pixels."""


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """A picture with its camera. Each layer that was asked for is an attribute. Rows go from the top."""

    image: NDArray[np.uint8]
    """H x W x 4: sRGB, and straight alpha."""
    camera: Calibration
    layers: dict[str, NDArray[Any]]
    """The layers by their names."""
    _instances: list[Instance] | None

    if TYPE_CHECKING:
        color: NDArray[np.float32] = ...  # type: ignore[assignment]
        """H x W x 4: linear light, premultiplied, before the exposure and the tone map."""
        clear: NDArray[np.float32] = ...  # type: ignore[assignment]
        """The same without any fog."""
        depth: NDArray[np.float32] = ...  # type: ignore[assignment]
        """H x W: along the view axis. Infinity for the background."""
        range: NDArray[np.float32] = ...  # type: ignore[assignment]
        """H x W: from the eye. Infinity for the background."""
        transmittance: NDArray[np.float32] = ...  # type: ignore[assignment]
        """H x W: the fraction of the surface's light that the fog lets through."""
        transmittance_rgb: NDArray[np.float32] = ...  # type: ignore[assignment]
        """H x W x 3: the same for each channel."""
        normal: NDArray[np.float32] = ...  # type: ignore[assignment]
        """H x W x 3: in world space."""
        id: NDArray[np.uint32] = ...  # type: ignore[assignment]
        """H x W: the object's place in the scene, from 1."""
        label: NDArray[np.uint32] = ...  # type: ignore[assignment]
        """H x W: the object's `label`."""
        instance: NDArray[np.uint32] = ...  # type: ignore[assignment]
        """H x W: another number, from 1, for each copy of each object."""
    else:

        def __getattr__(self, name):
            if name.startswith("_") or name == "layers":
                raise AttributeError(name)
            if name not in self.layers:
                layer = "instance" if name == "instances" else name
                raise AttributeError(f"this frame has no `{name}`; a layer must be asked for, as in layers=[{layer!r}]")
            return self.layers[name]

    @property
    def instances(self) -> list[Instance]:
        """The copies of objects that show. It needs the layer `instance`."""
        if self._instances is None:
            raise AttributeError("instances")
        return self._instances

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the picture as a PNG file, whole or not at all."""
        if not os.fspath(path).lower().endswith(".png"):
            raise ValueError(f"cannot write {path}: a frame is saved as a .png file")
        _native.encode_png(self.camera.size, self.image.tobytes(), path)

    def _repr_png_(self) -> bytes:
        return _native.encode_png(self.camera.size, self.image.tobytes(), None)

    def __repr__(self) -> str:
        return f"<fogbank.Frame of {self.camera.size[0]}x{self.camera.size[1]}, with the layers {list(self.layers)}>"


class Explanation(dict[str, Any]):
    """Why a pixel has its colour. It has the keys of the command's `explain --json`, and prints as its text."""

    text: str

    def __repr__(self) -> str:
        return self.text
