"""Turns what a program gives for a key into plain dicts, lists, numbers, strings and assets."""

import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import _arrays, _trimesh

Path = tuple[str | int, ...]
# No key of a scene lies deeper, even with the rows of a matrix.
DEEPEST = 10
# A longer array can only be an image, a grid or a mesh.
MOST_NUMBERS = 1 << 20


def spelled(path: Path) -> str:
    """As messages spell a key: `object[2].material.color`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def _reader_of_arrays(path: Path) -> Callable[[object, str], _arrays.Asset] | None:
    """What makes an asset for a key that names a file, or `None` for any other key."""
    match path:
        case ("environment", "map"):
            return _arrays.environment
        case ("backdrop", "depth"):
            return _arrays.depths
        case ("fog_volume", _, str(name)):
            return _arrays.grid if name in ("density_map", "temperature_map") else None
        case ("backdrop", "image") | (*_, "texture" | "file") | (*_, "stages", int()):
            return _arrays.texture
        case (_, _, *_, str(name)) if name.endswith("_map"):
            return _arrays.texture
    return None


def plain(value: Any, path: Path) -> Any:
    """Copies `value`, so that changing it later changes no scene. An entry that is `None` is left out of a dict."""
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        value = float(value) if value.dtype.kind == "f" else value.item()
    if isinstance(value, float | bool | _arrays.Asset):
        return value
    if isinstance(value, int):
        return int(value) if value.bit_length() < 64 else float("inf")
    if isinstance(value, str):
        return _text(value, path)
    if isinstance(value, os.PathLike):
        return _text(os.path.abspath(os.fsdecode(value)), path)
    if len(path) > DEEPEST:
        raise ValueError(f"`{spelled(path[:3])}` is nested too deeply")
    if hasattr(value, "_given_keys"):
        return plain(value._given_keys(), path)

    is_mesh = path[:1] == ("object",) and path[2:] == ("mesh",)
    if is_mesh and _trimesh.is_trimesh(value):
        return _trimesh.asset(value, spelled(path))
    if isinstance(value, Mapping):
        if path in [("object",), ("light",), ("emitter",), ("fog_volume",), ("track",)]:
            raise ValueError(f"`{path[0]}` must be a list of dicts, not one dict")
        if is_mesh and "scales" in value:
            return _arrays.splats(value, spelled(path))
        if is_mesh and set(value) <= set(_arrays.MESH_LISTS) and not all(isinstance(it, list) for it in value.values()):
            return _arrays.mesh(value, spelled(path))
        return {_text(key, path): plain(item, (*path, key)) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple | range):
        return [plain(item, (*path, index)) for index, item in enumerate(value)]
    if value is None:
        raise ValueError(f"`{spelled(path)}` must not be None")
    if reader := _reader_of_arrays(path):
        return reader(value, spelled(path))
    array = _arrays.numbers(value, spelled(path))
    if array.size > MOST_NUMBERS or array.ndim > 2 + (path[-1] == "values"):
        raise ValueError(f"`{spelled(path)}` cannot take an array of the shape {array.shape}")
    return array.astype(float if array.dtype.kind in "fu" else array.dtype).tolist()


def _text(text: object, path: Path) -> str:
    if not isinstance(text, str):
        raise ValueError(f"`{spelled(path)}` has the key {text!r}, which is not a string")
    if not text.isascii() and any("\ud800" <= letter <= "\udfff" for letter in text):
        raise ValueError(f"`{spelled(path)}` has text that is not Unicode: {text!r}")
    return str(text)
