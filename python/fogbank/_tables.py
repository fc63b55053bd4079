"""Views of a scene's tables and lists, whose attributes and items are its keys."""

import difflib
import functools
import json
from collections.abc import Iterable, Iterator, MutableSequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from . import _native
from ._arrays import MODEL_FORMATS, Asset
from ._values import Path, plain, spelled

Schema = dict[str, Any]


class Owner(Protocol):
    """What the views need of their scene."""

    def _changed(self) -> None: ...
    def _in_effect(self, path: Path) -> Any: ...


@functools.cache
def whole_schema() -> Schema:
    schema: Schema = json.loads(_native.schema())
    return schema


def forms(schema: Schema) -> Iterator[Schema]:
    """The plain schemas of all that a key may be."""
    if "$ref" in schema:
        yield from forms(whole_schema()["definitions"][schema["$ref"].rsplit("/", 1)[1]])
    elif choices := schema.get("anyOf") or schema.get("allOf") or schema.get("oneOf"):
        for choice in choices:
            yield from forms(choice)
    else:
        yield schema


def table_form(schema: Schema) -> Schema | None:
    return next((it for it in forms(schema) if "properties" in it or it.get("additionalProperties")), None)


def entry_form(schema: Schema) -> Schema | None:
    """The schema of an entry, if the key is a list of tables."""
    return next(
        (it["items"] for it in forms(schema) if isinstance(it.get("items"), dict) and table_form(it["items"])), None
    )


def checked(value: Any, path: Path) -> Any:
    """Makes `value` plain, and checks it by itself. How it goes with other keys is checked on drawing."""
    alone = value = plain(value, path)
    for step in reversed(path):
        alone = [alone] if isinstance(step, int) else {step: alone}
    try:
        _native.check_alone(alone)
    except ValueError as error:
        message = str(error)
        for depth, step in enumerate(path):
            if isinstance(step, int):
                message = message.replace(f"`{spelled((*path[:depth], 0))}", f"`{spelled(path[: depth + 1])}")
        raise ValueError(message) from None
    return value


class View:
    """A dict or a list among a scene's keys. One that the scene lacks is added by the first change to it."""

    __slots__ = ("_content", "_owner", "_parent", "_schema", "_step")
    _content: Any
    _owner: Owner
    _parent: "View | None"
    _schema: Schema
    _step: str | int

    def __init__(self, owner: Owner, parent: "View | None", step: str | int, schema: Schema, content: Any) -> None:
        for name, value in dict(_owner=owner, _parent=parent, _step=step, _schema=schema, _content=content).items():
            object.__setattr__(self, name, value)

    def _path(self) -> Path:
        if self._parent is None:
            return ()
        step, siblings = self._step, self._parent._content
        if isinstance(step, int) and (step >= len(siblings) or siblings[step] is not self._content):
            step = next((index for index, it in enumerate(siblings) if it is self._content), step)
            object.__setattr__(self, "_step", step)
        return (*self._parent._path(), step)

    def _attached(self, blank: Any) -> Any:
        """The content, which is about to change."""
        if self._content is None and self._parent is not None:
            keys = self._parent._attached({})
            if not isinstance(keys.get(self._step), type(blank)):
                keys[self._step] = blank
            object.__setattr__(self, "_content", keys[self._step])
        return self._content

    def _child(self, step: str | int, schema: Schema, given: Any) -> Any:
        if (table := table_form(schema)) and isinstance(given, dict | None):
            return Table(self._owner, self, step, table, given)
        if (entry := entry_form(schema)) and isinstance(given, list | None):
            return TableList(self._owner, self, step, entry, given)
        if isinstance(given, Asset):
            return given.arrays[0] if given.kind not in ("mesh", *MODEL_FORMATS) else given
        if given is None:
            given = self._owner._in_effect((*self._path(), step))
        if not isinstance(given, list):
            return given
        # Changing a part of a copy would change nothing, so that is made to fail.
        if not _has_only_numbers(given):
            return tuple(given)
        array = np.array(given, float)
        array.flags.writeable = False
        return array


def _has_only_numbers(items: list[Any]) -> bool:
    rows = items if items and all(isinstance(it, list) and len(it) == len(items[0]) for it in items) else [items]
    return bool(items) and all(isinstance(number, int | float) for row in rows for number in row)


class Table(View):
    """Its attributes are its keys. `None` or `del` resets a key. A table that is not given is false."""

    __slots__ = ()

    def _given_keys(self) -> dict[str, Any]:
        return self._content or {}

    def _schema_of(self, key: str) -> Schema:
        known = self._schema.get("properties", {})
        if schema := known.get(key) or self._schema.get("additionalProperties"):
            return dict(schema)
        hint = "".join(f"; did you mean `{it}`?" for it in difflib.get_close_matches(key, known, 1))
        raise AttributeError(f"`{spelled((*self._path(), key))}` is an unknown key{hint}")

    def __getitem__(self, key: str) -> Any:
        return self._child(key, self._schema_of(key), self._given_keys().get(key))

    def __setitem__(self, key: str, value: Any) -> None:
        if value is None:
            self._schema_of(key)
            self._given_keys().pop(key, None)
        else:
            value = checked(value, (*self._path(), key))
            self._attached({})[key] = value
        self._owner._changed()

    def __delitem__(self, key: str) -> None:
        self[key] = None

    if not TYPE_CHECKING:
        __setattr__, __delattr__ = __setitem__, __delitem__

        def __getattr__(self, key):
            if key.startswith("_"):
                raise AttributeError(key)
            return self[key]

    def keys(self) -> list[str]:
        """The keys that are given. So `dict(table)` works."""
        return list(self._given_keys())

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __bool__(self) -> bool:
        return self._content is not None

    def __dir__(self) -> Iterable[str]:
        methods = (name for name in dir(type(self)) if not name.startswith("_"))
        return {*self._schema.get("properties", ()), *self._given_keys(), *methods}

    def __repr__(self) -> str:
        return repr(self._given_keys())


class TableList(View, MutableSequence[Any]):
    """A list of tables, such as a scene's objects. It takes dicts."""

    __slots__ = ()

    def _given_keys(self) -> list[Any]:
        return self._content or []

    def __len__(self) -> int:
        return len(self._given_keys())

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[it] for it in range(len(self))[index]]
        index = range(len(self))[index]
        return self._child(index, self._schema, self._content[index])

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            first = range(len(self))[index].start
            value = [checked(item, (*self._path(), first + number)) for number, item in enumerate(value)]
        else:
            value = checked(value, (*self._path(), range(len(self))[index]))
        self._attached([])[index] = value
        self._owner._changed()

    def __delitem__(self, index: int | slice) -> None:
        del self._given_keys()[index]
        self._owner._changed()

    def insert(self, index: int, value: Any) -> None:
        self[index:index] = [value]

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        for index in range(len(self))[start:stop]:
            if self._content[index] is getattr(value, "_content", None):
                return index
        raise ValueError(f"{value!r} is not in `{spelled(self._path())}`")

    def __repr__(self) -> str:
        return repr(self._given_keys())
