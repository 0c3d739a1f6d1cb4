"""Hiding a user's folders, which may name them, from whatever is published."""

import re
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

# How a path begins that leaves the working folder.
ROOT = r"(~[\w.-]*|(\./)*\.\.|[A-Za-z]:|\w+:/|\$\{?\w+\}?|%\w+%)?[/\\]"
# Later in a text, as in "--weights=/home/me/a.pt", it takes a second slash to make a path.
OUTSIDE = re.compile(rf"^{ROOT}.*|(?<=[\s=,;:'\"(\[]){ROOT}[^\s/\\]+[/\\].*", re.DOTALL)
HOMES = {"home", "Users"}
WORDS = {"title", "shown", "classes"}  # in which a slash is no sign of a path


def without_folders(value: Any, words: set[str] = WORDS) -> Any:
    """Any text of a user's may hold a path: to code, to weights, or among `arguments`."""
    if isinstance(value, str):
        return OUTSIDE.sub(_file_name, value)
    if isinstance(value, list):
        return [without_folders(each, words) for each in value]
    if not isinstance(value, Mapping):
        return value
    return {
        without_folders(key): each
        if key in words and not isinstance(each, Mapping)
        else without_folders(each, set() if key == "arguments" else words)
        for key, each in value.items()
    }


def _file_name(found: re.Match[str]) -> str:
    path = PureWindowsPath(found[0])  # which knows both kinds of slash
    return f"…/{path.name}" if path.suffix and path.parent.name not in HOMES else "a folder"
