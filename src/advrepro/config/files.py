"""Config files, read as they were typed, with the faults that Snakemake passes over."""

from pathlib import Path

import yaml
from snakemake.common.configfile import load_configfile
from snakemake.exceptions import WorkflowError

from advrepro.config.as_typed import parse
from advrepro.config.nested import Nested
from advrepro.core.errors import InputError


def read_file(path: Path) -> Nested:
    try:
        return parse(path.read_text(encoding="utf-8-sig"))
    except (InputError, yaml.YAMLError) as error:
        raise InputError(f"{path}: {error}") from None


def check_readable(path: Path) -> None:
    """Snakemake reads the file before the workflow does, and would not say what is wrong."""
    try:
        load_configfile(path)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except ValueError as error:
        raise InputError(f"{path}: put quotes around what looks like a date ({error}).") from None
    except OSError as error:  # as when a target was put after the file's name
        raise InputError(f"--configfile {path}: {error.strerror}.") from None
    except WorkflowError as error:
        if (cause := error.__context__) is None:
            raise InputError(f"{path} holds no settings, such as `scale: demo`.") from None
        raise InputError(f"{path} is not valid YAML. Indent with spaces only.\n{cause}") from None
