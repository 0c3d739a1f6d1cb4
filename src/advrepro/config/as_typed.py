"""Read YAML without its guesses: 010 is not 8, 1.10 is not 1.1, and a blank is not null.

A value stays text unless it would be written back just as it was typed. Its field then says
whether that text is a number, a name or a path.
"""

import json
import re
from contextlib import suppress
from typing import Any

import yaml
from yaml.constructor import SafeConstructor

from advrepro.core.errors import InputError

TAG = "tag:yaml.org,2002:"
OCTAL_OR_BASE_60 = r"[-+]?(0[0-9_]+|[0-9_]+:.*)"


def parse(text: str, keys: tuple[str, ...] = ()) -> Any:
    """The value of some YAML or JSON, which stands under `keys` in the config."""
    with suppress(ValueError):
        json.loads(text)
        # JSON is YAML, but for its tabs and the way that it escapes an emoji.
        pairs = r"(?<!\\)(\\u[dD][89a-fA-F]\w\w){2}"
        text = re.sub(pairs, lambda pair: json.loads(f'"{pair[0]}"'), text.expandtabs())
    node = yaml.compose(text, yaml.CSafeLoader) or yaml.ScalarNode(f"{TAG}null", "")
    _retag(node, keys)
    return SafeConstructor().construct_document(node)


def _retag(node: yaml.Node, keys: tuple[str, ...]) -> None:
    if isinstance(node, yaml.MappingNode):
        _check_repeats(node)
        for key, value in node.value:
            if key.tag != f"{TAG}merge" and "arguments" not in keys:
                key.tag = f"{TAG}str"
            _retag(value, (*keys, str(key.value)))
    elif isinstance(node, yaml.SequenceNode):
        for value in node.value:
            _retag(value, keys)
    elif not _keeps_its_type(node, keys):
        node.tag = f"{TAG}str"


def _keeps_its_type(node: yaml.Node, keys: tuple[str, ...]) -> bool:
    kind, text = node.tag.removeprefix(TAG), node.value
    if kind == "null" and not text and keys:
        raise InputError(f"{'.'.join(keys)}: {_why_blank(keys[-1])}")
    if kind not in ("int", "float", "bool"):
        return kind == "null"
    if "arguments" not in keys:
        return text == str(SafeConstructor().construct_object(node)).lower()
    # No field says what a user's own code takes, so there YAML's usual reading stands.
    if re.fullmatch(OCTAL_OR_BASE_60, text):
        raise InputError(f"{'.'.join(keys)}: write {text} as a plain number, or in quotes as text.")
    return True


def _why_blank(key: str) -> str:
    """Between braces, YAML reads `steps:3`, and the 25 of `1,25`, as keys with no value."""
    if set(key) & set(":= "):
        return "write `key: value`, with a space after the colon."
    if key.isdigit():
        return "has no value. Write 1.25 and 1000, with no comma."
    return "is blank. Give it a value, or leave it out to keep the usual one."


def _check_repeats(node: yaml.MappingNode) -> None:
    """YAML keeps only the last of two equal keys, as when two examples are pasted together."""
    lines: dict[str, int] = {}
    for key, _ in node.value:
        name, line = str(key.value), key.start_mark.line + 1
        if name in lines and name != "<<":
            raise InputError(
                f"`{name}` is on line {lines[name]} and again on line {line}, which would hide "
                "the first. Put its settings together."
            )
        lines[name] = line
