"""A scene, as the keys of a scene file."""

import json
import math
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from . import _native, _warnings
from ._arrays import MODEL_FORMATS, Asset
from ._tables import Table, whole_schema
from ._values import Path, plain

FilePath = str | os.PathLike[str]

if TYPE_CHECKING:
    from ._keys import SceneKeys
else:
    SceneKeys = Table


class _State:
    """A scene's keys, and the scene that was last built from them. Its views refer to this, to form no cycle."""

    def __init__(self, editor: _native.Editor, keys: dict[str, Any], built: _native.Scene | None = None) -> None:
        self.editor, self.keys = editor, keys
        # Another thread may change a key while the scene is being built.
        self.version, self.latest = 0, built and (0, built)

    def built(self) -> _native.Scene:
        version, latest = self.version, self.latest
        if not latest or latest[0] != version:
            try:
                self.latest = latest = (version, self.editor.build(self.keys))
            finally:
                _warnings.pass_on()
        return latest[1]

    def _changed(self) -> None:
        self.version += 1

    def _in_effect(self, path: Path) -> Any:
        return self.built().value(path)


class Scene(SceneKeys):
    """What to draw. Its arguments and attributes are the keys of a scene file, with a dict for each table.

    An array stands wherever the file has a list, an image or a grid, and `mesh` also takes a trimesh mesh or scene.
    Values are copied, so assign a key again to change it. Bad input raises a `ValueError` that names the key.
    """

    __slots__ = ()
    _owner: _State

    def __init__(self, *, allow_read: Iterable[FilePath] = (), shadow: bool = False, **keys: Any) -> None:
        """`allow_read` has folders that models may read besides their own, and `shadow` is the command's `--shadow`."""
        keys = plain(keys, ())
        self._start(_State(_native.Editor(keys, _folders(allow_read), shadow), keys))
        self._owner.built()

    @classmethod
    def load(cls, source: FilePath, *, allow_read: Iterable[FilePath] = (), shadow: bool = False) -> "Scene":
        """Opens a scene file, a built-in scene by its name, or a model, which is framed and lit as in a studio."""
        scene = cls.__new__(cls)
        try:
            scene._start(_State(*_native.Editor.open(source, _folders(allow_read), shadow)))
        finally:
            _warnings.pass_on()
        return scene

    def save(self, path: FilePath) -> None:
        """Writes a scene file, which the command and the viewer open. Images and grids from arrays cannot be saved."""
        if any(asset.kind in MODEL_FORMATS for asset in _assets(self._owner.keys)):
            raise ValueError(
                "a trimesh scene, point cloud or textured mesh cannot be saved; export it, and name that file"
            )
        self._owner.built().save(path)

    def _start(self, state: _State) -> None:
        Table.__init__(self, state, None, "", whole_schema(), state.keys)

    def __getstate__(self) -> tuple[str, dict[str, Any]]:
        return self._owner.editor.to_json(), self._owner.keys

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        self._start(_State(_native.Editor.from_json(state[0]), plain(state[1], ())))

    def __repr__(self) -> str:
        return f"fogbank.Scene({', '.join(f'{key}={value!r}' for key, value in self._owner.keys.items())})"


def _folders(folders: Iterable[FilePath]) -> list[FilePath]:
    return [folders] if isinstance(folders, str | os.PathLike) else list(folders)


def _assets(value: Any) -> Iterator[Asset]:
    if isinstance(value, Asset):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _assets(item)


def as_scene(scene: Scene | FilePath) -> Scene:
    if not isinstance(scene, Scene | str | os.PathLike):
        raise TypeError(f"a scene is a fogbank.Scene, a path or a built-in scene's name, not {type(scene).__name__}")
    return scene if isinstance(scene, Scene) else Scene.load(scene)


def seconds(time: float) -> float:
    if not math.isfinite(time):
        raise ValueError(f"`time` must be a finite number, not {time}")
    return float(time)


def info(scene: Scene | FilePath, time: float = 0) -> dict[str, Any]:
    """What a scene holds, with the keys of the command's `info --json`. It needs no Vulkan."""
    state = as_scene(scene)._owner
    text, warnings = state.built().info(state.editor.name, seconds(time))
    _warnings.pass_on(warnings)
    return dict(json.loads(text))
