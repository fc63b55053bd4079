"""Arrays in place of files: images, grids, meshes and splats."""

import hashlib
import tempfile
from collections import OrderedDict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from . import _native

Array = NDArray[Any]
MODEL_FORMATS = ("glb", "ply")
# The shapes of one splat's entry in each list.
SPLAT_LISTS: dict[str, list[tuple[int, ...]]] = {
    "positions": [(3,)],
    "scales": [(3,)],
    "rotations": [(4,)],
    "opacities": [(), (1,)],
    "colors": [(3,)],
    "harmonics": [(1, 3), (4, 3), (9, 3), (16, 3)],
}
MESH_LISTS = {"positions": (3,), "indices": (), "normals": (3,), "uvs": (2,), "uvs1": (2,), "colors": (3, 4)}


class Asset:
    """A copy of some arrays, in the form that the renderer takes. It never changes, and it pickles."""

    # Equal arrays share one asset, so that scenes which are built anew upload nothing again.
    _recent: ClassVar[OrderedDict[bytes, "Asset"]] = OrderedDict()
    _MAX_RECENT, _MAX_RECENT_BYTES = 256, 64 << 20

    def __init__(self, kind: str, arrays: list[Array], key: str) -> None:
        self.kind, self.arrays, self.size = kind, arrays, sum(array.nbytes for array in arrays)
        contents = [array.tobytes() for array in arrays]
        try:
            if kind == "mesh":
                self.native = _native.Asset.mesh(key, contents, arrays[-1].dtype == np.uint8)
            elif kind == "splats":
                self.native = _native.Asset.splats(contents)
            elif kind in MODEL_FORMATS:
                with tempfile.TemporaryDirectory() as folder:
                    (path := Path(folder, f"model.{kind}")).write_bytes(contents[0])
                    self.native = _native.Asset.model(path)
            else:
                sides = arrays[0].shape[: 3 if kind == "grid" else 2][::-1]
                self.native = getattr(_native.Asset, kind)(sides, contents[0])
        except ValueError as error:
            raise ValueError(str(error) if kind == "mesh" else f"`{key}` cannot be used: {error}") from None

    @classmethod
    def of(cls, kind: str, arrays: list[Array], key: str) -> "Asset":
        digest = hashlib.sha256(repr((kind, [(array.shape, array.dtype) for array in arrays])).encode())
        for array in arrays:
            digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
        asset = cls._recent.pop(digest.digest(), None) or cls(kind, [_frozen(array) for array in arrays], key)
        cls._recent[digest.digest()] = asset
        # Other threads may use the cache meanwhile, so each step is one call on it.
        while (
            len(kept := list(cls._recent.values())) > cls._MAX_RECENT
            or sum(it.size for it in kept) > cls._MAX_RECENT_BYTES
        ):
            cls._recent.pop(next(iter(list(cls._recent)), b""), None)
        return asset

    def __reduce__(self) -> tuple[Any, ...]:
        return Asset.of, (self.kind, self.arrays, self.kind)

    def __repr__(self) -> str:
        return f"<{self.kind} from an array of {'x'.join(map(str, self.arrays[0].shape))}>"


def _frozen(array: Array) -> Array:
    copy = np.array(array, order="C")
    copy.flags.writeable = False
    return copy


def numbers(value: object, key: str) -> Array:
    """Takes anything that NumPy does, such as a list, a Pillow image or a tensor."""
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise ValueError(f"`{key}` is not an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise ValueError(
            f"`{key}` must hold numbers, not {type(value).__name__ if array.dtype == object else array.dtype}"
        )
    return array


def _floats(array: Array) -> Array:
    with np.errstate(over="ignore"):
        return array.astype(np.float32, copy=False)


def require_finite(array: Array, key: str) -> None:
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0]
        raise ValueError(f"`{key}` must hold finite numbers, but has {array[tuple(place)]} at {place.tolist()}")


def _pixels(value: object, key: str) -> Array:
    """An image as H x W x 4, from 0 to 1 or as bytes. Its values are not checked."""
    # The numbers in a Pillow image may be a palette's, or those of another colour space.
    if getattr(value, "mode", "RGB") not in ("RGB", "RGBA", "L", "I;16", "F") and hasattr(value, "convert"):
        value = value.convert("RGBA")
    array = numbers(value, key)
    if array.ndim not in (2, 3) or 0 in array.shape or (array.ndim == 3 and array.shape[2] > 4):
        raise ValueError(f"`{key}` must have the shape (H, W) or (H, W, 1 to 4), not {array.shape}")
    require_finite(array, key)
    array = np.atleast_3d(array)
    if array.dtype.kind in "iu" and array.dtype != np.uint8:
        array = array / (65535 if array.dtype.kind == "u" and array.itemsize == 2 else 255)
    channels = array.shape[2]
    opaque = np.full_like(array[..., :1], 255 if array.dtype == np.uint8 else 1)
    color = array[..., :3] if channels > 2 else array[..., [0, 0, 0]]
    return np.concatenate([color, array[..., -1:] if channels in (2, 4) else opaque], axis=2)


def texture(value: object, key: str) -> Asset:
    pixels = _pixels(value, key)
    if pixels.dtype != np.uint8:
        if pixels.min() < -0.001 or pixels.max() > 1.001:
            raise ValueError(f"`{key}` must hold integers from 0 to 255, or floats from 0 to 1")
        pixels = (255 * _floats(pixels) + 0.5).astype(np.uint8)
    return Asset.of("texture", [pixels], key)


def environment(value: object, key: str) -> Asset:
    """Floats are linear light, and integers are sRGB."""
    pixels = _pixels(value, key)[..., :3]
    light = _floats(pixels) / (255 if pixels.dtype == np.uint8 else 1)
    if numbers(value, key).dtype.kind != "f":
        light = np.where(light < 0.04045, light / 12.92, ((np.abs(light) + 0.055) / 1.055) ** 2.4)
    return Asset.of("environment", [_floats(np.maximum(light, 0))], key)


def _of_rank(value: object, key: str, axes: str) -> Array:
    array, rank = numbers(value, key), axes.count(",") + 1
    while array.ndim > rank and 1 in (array.shape[0], array.shape[-1]):
        array = array[..., 0] if array.shape[-1] == 1 else array[0]
    if array.ndim != rank or 0 in array.shape:
        raise ValueError(f"`{key}` must have the shape ({axes}), not {array.shape}")
    return _floats(array)


def grid(value: object, key: str) -> Asset:
    return Asset.of("grid", [_of_rank(value, key, "Z, Y, X")], key)


def depths(value: object, key: str) -> Asset:
    return Asset.of("depths", [_of_rank(value, key, "H, W")], key)


def mesh(lists: Mapping[str, object], key: str) -> Asset:
    arrays = []
    for name, widths in MESH_LISTS.items():
        given = lists.get(name)
        array = numbers([] if given is None else given, f"{key}.{name}")
        require_finite(array, f"{key}.{name}")
        if name == "indices":
            arrays.append(_indices(array, f"{key}.indices"))
            continue
        if array.size and (array.ndim != 2 or array.shape[1] not in widths):
            raise ValueError(
                f"`{key}.{name}` must have the shape (N, {' or '.join(map(str, widths))}), not {array.shape}"
            )
        is_bytes = name == "colors" and array.dtype == np.uint8
        if name == "colors" and array.size and array.shape[1] == 3:
            array = np.column_stack([array, np.full(len(array), 255 if is_bytes else 1, array.dtype)])
        arrays.append(array if is_bytes else _floats(array))
    return Asset.of("mesh", arrays, key)


def splats(lists: Mapping[str, object], key: str) -> Asset:
    if unknown := lists.keys() - SPLAT_LISTS.keys():
        raise ValueError(f"`{key}.{min(unknown)}` is an unknown key; splats have {', '.join(SPLAT_LISTS)}")
    arrays = []
    for name, shapes in SPLAT_LISTS.items():
        given = lists.get(name)
        array = numbers([] if given is None else given, f"{key}.{name}")
        if array.size and (array.ndim == 0 or array.shape[1:] not in shapes):
            wanted = " or ".join(str(("N", *shape)).replace("'", "") for shape in shapes)
            raise ValueError(f"`{key}.{name}` must have the shape {wanted}, not {array.shape}")
        arrays.append(_floats(array / 255 if name == "colors" and array.dtype == np.uint8 else array))
    return Asset.of("splats", arrays, key)


def _indices(array: Array, key: str) -> Array:
    if array.size and array.shape[1:] not in ((), (3,)):
        raise ValueError(f"`{key}` must have the shape (N, 3), not {array.shape}")
    if array.size and (array.min() < 0 or array.max() >= 1 << 32 or (array.dtype.kind == "f" and (array % 1).any())):
        raise ValueError(f"`{key}` must hold whole numbers from 0")
    return array.astype(np.uint32)
