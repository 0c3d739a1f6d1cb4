"""Faults in a config file that Snakemake passes over, or reports without saying where."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import yaml
from snakemake.common.configfile import load_configfile
from snakemake.exceptions import WorkflowError

from advrepro.errors import InputError


def check_files(paths: Iterable[Path]) -> None:
    for path in paths:
        _check_readable(path)
        with suppress(yaml.YAMLError):  # JSON indented with tabs, which Snakemake has just read
            _check_keys(yaml.compose(path.read_bytes()), path)


def _check_readable(path: Path) -> None:
    try:
        load_configfile(path)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:  # as when a target was put after the file's name
        raise InputError(f"--configfile {path}: {error.strerror}.") from None
    except WorkflowError as error:
        if (cause := error.__context__) is None:
            raise InputError(f"{path} holds no settings, such as `scale: demo`.") from None
        raise InputError(f"{path} is not valid YAML. Indent with spaces only.\n{cause}") from None


def _check_keys(node: yaml.Node | None, path: Path) -> None:
    """YAML keeps only the last of two equal keys, as when two examples are pasted together."""
    if not isinstance(node, yaml.MappingNode):
        return
    lines: dict[str, int] = {}
    for key, value in node.value:
        name, line = str(key.value), key.start_mark.line + 1
        if name in lines and name != "<<":
            raise InputError(
                f"{path}: `{name}` is on line {lines[name]} and again on line {line}, which would "
                "hide the first. Put its settings together."
            )
        lines[name] = line
        _check_keys(value, path)
