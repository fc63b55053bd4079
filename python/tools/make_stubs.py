"""Prints `fogbank/_keys.pyi`, the types and docs of a scene's keys, from the scene file's JSON Schema."""

import textwrap

from fogbank._tables import Schema, entry_form, forms, table_form, whole_schema

HEAD = """# Made by python/tools/make_stubs.py. Do not edit.

from collections.abc import Mapping, MutableSequence, Sequence
from os import PathLike
from typing import Any, Generic, TypeAlias, TypeVar

from numpy.typing import ArrayLike, NDArray

from ._tables import Table

_Got = TypeVar("_Got")
_Set = TypeVar("_Set")
_Keys: TypeAlias = Mapping[str, Any] | Table

class _Key(Generic[_Got, _Set]):
    def __get__(self, table: object, owner: object = None) -> _Got: ...
    def __set__(self, table: object, value: _Set | None) -> None: ...
    def __delete__(self, table: object) -> None: ...
"""
PLAIN = {"boolean": "bool", "integer": "int", "number": "float", "string": "str"}


def class_of(table: Schema) -> str:
    names = (name for name, it in whole_schema()["definitions"].items() if it is table)
    return next((f"{name}Keys" for name in names), "Table")


def annotation(key: str, schema: Schema) -> str:
    kinds = {kind for form in forms(schema) for kind in _listed(form.get("type", []))}
    if key == "mesh":
        return "_Key[Any, Any]"
    if table := table_form(schema):
        if class_of(table) == "TextureKeys":
            return "_Key[Any, str | PathLike[str] | ArrayLike | _Keys]"
        return f"_Key[{class_of(table)}, _Keys{' | str' * ('string' in kinds)}]"
    if (entry := entry_form(schema)) and (table := table_form(entry)):
        return f"_Key[MutableSequence[{class_of(table)} | Any], Sequence[Any]]"
    if key.endswith("map") or key in ("image", "depth"):
        return "_Key[Any, str | PathLike[str] | ArrayLike]"
    if "array" in kinds:
        return f"_Key[{'NDArray[Any]' if kinds == {'array'} else 'Any'}, ArrayLike]"
    plain = " | ".join(sorted(PLAIN[kind] for kind in kinds)) or "Any"
    return f"_Key[{plain}, {plain}]"


def _listed(kinds: str | list[str]) -> list[str]:
    return [kinds] if isinstance(kinds, str) else kinds


def doc(schema: Schema) -> list[str]:
    lines = textwrap.wrap(schema.get("description", "").replace("\\", "\\\\"), 108)
    return (
        ['    """' + "\n    ".join(lines) + ("\n    " if len(lines) > 1 or lines[0].endswith('"') else "") + '"""']
        if lines
        else []
    )


def stubs() -> str:
    lines = [HEAD]
    for name, table in [*whole_schema()["definitions"].items(), ("Scene", whole_schema())]:
        if "properties" in table:
            lines += [f"class {name}Keys(Table):", *doc(table), ""]
            for key, schema in table["properties"].items():
                lines += [f"    {key}: {annotation(key, schema)}", *doc(schema)]
            lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    print(stubs(), end="")
