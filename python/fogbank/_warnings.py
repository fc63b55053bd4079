"""Hands the library's warnings to Python."""

import sys
import warnings
from collections.abc import Iterable

from . import _native


class SceneWarning(UserWarning):
    """A key has no effect, looks like a slip, or asks for more than the device can do."""


def pass_on(others: Iterable[str] = ()) -> None:
    """Raises the warnings so far, and `others`, at the line that called into this package."""
    for message in dict.fromkeys([*_native.take_warnings(), *others]):
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(message, SceneWarning, stacklevel=level)
