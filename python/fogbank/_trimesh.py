"""Meshes and scenes of the trimesh package, which is never imported here."""

from typing import Any

import numpy as np

from . import _arrays
from ._arrays import Array, Asset

# Faces that meet at a sharper angle than about 40 degrees keep their own normals.
COSINE_OF_HALF_A_CREASE = 0.94


def is_trimesh(value: object) -> bool:
    return any(kind.__module__.startswith("trimesh.") for kind in type(value).__mro__) and hasattr(value, "export")


def asset(geometry: Any, key: str) -> Asset:
    """A plain mesh is taken as arrays. Points come by way of PLY, and materials and nodes by way of glTF."""
    if getattr(geometry, "is_empty", False):
        raise ValueError(f"`{key}` is empty")
    if hasattr(geometry, "colors") and not hasattr(geometry, "faces") and not hasattr(geometry, "entities"):
        _arrays.require_finite(np.asarray(geometry.vertices), f"{key}.vertices")
        return Asset.of("ply", [np.frombuffer(geometry.export(file_type="ply"), np.uint8)], key)
    if not hasattr(geometry, "faces") or geometry.visual.kind == "texture":
        scene = geometry if hasattr(geometry, "graph") else geometry.scene()
        return Asset.of("glb", [np.frombuffer(scene.export(file_type="glb"), np.uint8)], key)

    positions, faces, kind = np.asarray(geometry.vertices), np.asarray(geometry.faces), geometry.visual.kind
    lists = dict(positions=positions, indices=faces, colors=geometry.visual.vertex_colors if kind == "vertex" else None)
    if faces.size == 0 or faces.min() < 0 or faces.max() >= len(positions) or not np.isfinite(positions).all():
        return _arrays.mesh(lists, key)

    # trimesh works normals out on demand, and rounds every edge when it does. So only a file's own are taken.
    if "vertex_normals" in geometry._cache:
        normals, is_split = np.asarray(geometry.vertex_normals), np.zeros(faces.shape, bool)
        of_corners = normals[faces]
    else:
        normals, of_corners, is_split = _creased_normals(positions, faces)
    is_split |= kind == "face"

    # Each corner that differs from its vertex becomes a vertex of its own.
    sources, indices = np.concatenate([np.arange(len(positions)), faces[is_split]]), faces.copy()
    indices[is_split] = np.arange(len(positions), len(sources))
    colors = None if kind is None else np.asarray(geometry.visual.vertex_colors)[sources]
    if colors is not None and kind == "face":
        colors[indices] = np.asarray(geometry.visual.face_colors)[:, None]
    normals = np.concatenate([normals, of_corners[is_split]])
    return _arrays.mesh(dict(positions=positions[sources], indices=indices, normals=normals, colors=colors), key)


def _creased_normals(positions: Array, faces: Array) -> tuple[Array, Array, Array]:
    """The normal of each vertex and of each face's corners, and where those two differ."""
    corners = positions[faces]
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    sums = [np.bincount(faces.ravel(), np.repeat(areas[:, axis], 3), len(positions)) for axis in range(3)]
    smooth, flat = _unit(np.column_stack(sums)), _unit(areas)[:, None]
    is_split = (smooth[faces] * flat).sum(axis=2) < COSINE_OF_HALF_A_CREASE
    return smooth, np.where(is_split[..., None], flat, smooth[faces]), is_split


def _unit(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.where(lengths > 0, vectors / np.maximum(lengths, 1e-300), [0.0, 1.0, 0.0])
