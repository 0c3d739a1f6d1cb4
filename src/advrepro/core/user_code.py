"""A user's own code, named in the config as `package.module:name` or `path/to/file.py:name`.

Only `load` runs that code. The rest reads it as text, so that the Snakefile never imports it.
"""

import ast
import hashlib
import math
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, TypeAdapter, ValidationError

from advrepro.core.code_hash import SOURCE, drop_docstrings
from advrepro.core.errors import InputError
from advrepro.core.fields import Real, expand_path

DOTTED = r"(?!\d)\w+(\.(?!\d)\w+)*"
WORDS = {"true": True, "false": False, ".inf": math.inf, "-.inf": -math.inf}
NUMBER = TypeAdapter[float](Real)


def _checked(reference: str) -> str:
    """Refuse what cannot load, and write a file's path so that it names no home or checkout."""
    where, name = _parts(reference)
    if not re.fullmatch(DOTTED, name) or not (_is_file(where) or re.fullmatch(DOTTED, where)):
        raise InputError("should be path/to/file.py:name or package.module:name")
    if "$" in where:
        where = str(expand_path(where))
    file, _ = _locate(where)
    if file is not None:
        _check_defines(file, name.partition(".")[0])
    return f"{_portable(Path(where))}:{name}" if _is_file(where) else reference


def _typed(value: Any) -> Any:
    """YAML leaves 8/255 and 1e-3 as text, and a nested --config leaves everything so."""
    if isinstance(value, Mapping):
        return {key: _typed(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_typed(each) for each in value]
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"[-+]?(0|[1-9][0-9]*)", value):
        return int(value)
    if re.fullmatch(r"(?!0[0-9])[-+./ eE0-9]+", value):
        with suppress(ValidationError):
            return NUMBER.validate_python(value)
    return WORDS.get(value.lower(), value)


def _for_json(value: Any) -> Any:
    """JSON has no infinity."""
    if isinstance(value, Mapping):
        return {key: _for_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_for_json(each) for each in value]
    if isinstance(value, float) and math.isinf(value):
        return ".inf" if value > 0 else "-.inf"
    return value


CodeReference = Annotated[str, AfterValidator(_checked)]
Arguments = Annotated[
    dict[str, Any], BeforeValidator(_typed), PlainSerializer(_for_json, when_used="json")
]


def short_name(reference: str) -> str:
    """The reference without its folders, for messages and the report."""
    where, name = _parts(reference)
    return f"{Path(where).name}:{name}"


def load(reference: str) -> Callable[..., Any]:
    """Import the function or class. A file can import those beside it, as a script can."""
    where, name = _parts(reference)
    _, root = _locate(where)
    if root is not None and str(root) not in sys.path:
        sys.path.insert(0, str(root))
    try:
        with blaming(f"Importing {Path(where).name}"):
            found: Any = _import_file(where) if _is_file(where) else import_module(where)
    except SystemExit:
        raise InputError(
            f"{Path(where).name} exits when it is imported. "
            'Put its script under `if __name__ == "__main__":`.'
        ) from None
    for part in name.split("."):
        if not hasattr(found, part):
            raise InputError(_no_such_name(Path(where).name, part, dir(found)))
        found = getattr(found, part)
    if not callable(found):
        raise InputError(f"{short_name(reference)} is not a function or a class.")
    return found


def definition(reference: str) -> ast.stmt | None:
    """The statement at the top of a user's file that defines it. A library's is not read."""
    where, name = _parts(reference)
    file, _ = _locate(where)
    return {getattr(each, "name", ""): each for each in (_parse(file).body if file else [])}.get(
        name
    )


@contextmanager
def blaming(label: str) -> Iterator[None]:
    """Turn an exception in a user's code into a message that gives its line."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        message = f"{label} failed{_line_of(error)}: {type(error).__name__}: {error}"
        if isinstance(error, ModuleNotFoundError):
            message += ". Install it in the environment that runs advrepro."
        raise InputError(message) from error


def fingerprint(reference: str) -> str:
    """A hash of the file and of those beside it that it imports, less comments and docstrings.

    It holds no path. An installed library counts as unchanging, as PyTorch does.
    """
    file, root = _locate(_parts(reference)[0])
    code: dict[Path, str] = {}
    waiting = {file} if file else set()
    while waiting and root:
        tree = _parse(file := waiting.pop())
        code[file] = ast.unparse(tree)
        waiting |= set(_imported_files(tree, file, root)).difference(code)
    return hashlib.sha256(repr(sorted(code.values())).encode()).hexdigest()[:16]


def named_files(arguments: Any) -> Iterator[tuple[str, Path]]:
    """The files that a user's arguments name, such as the weights that a factory loads."""
    if isinstance(arguments, Mapping):
        arguments = list(arguments.values())
    if isinstance(arguments, list):
        for each in arguments:
            yield from named_files(each)
    elif isinstance(arguments, str):
        with suppress(OSError, ValueError):  # as when the text is too long to be a path
            if (file := expand_path(arguments)).is_file():
                yield arguments, file


def _parts(reference: str) -> tuple[str, str]:
    where, _, name = reference.rpartition(":")
    return where, name


def _is_file(where: str) -> bool:
    return where.endswith(".py")


def _is_library(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def _portable(path: Path) -> Path:
    for folder, prefix in ((Path.cwd(), "."), (Path.home(), "~")):
        if path.is_relative_to(folder):
            return prefix / path.relative_to(folder)
    return path


def _locate(where: str) -> tuple[Path | None, Path | None]:
    """The source file and the folder that its imports start from. An installed library has none."""
    if _is_file(where):
        file = Path(where).expanduser()
        if not file.is_file():
            raise InputError(f"there is no file {file.absolute()}")
        return file.resolve(), file.resolve().parent
    top = where.partition(".")[0]
    # As in a job, which `python -m` starts with the working folder first on its path.
    nearby = PathFinder.find_spec(top, [str(Path.cwd())])
    spec = nearby if nearby and nearby.origin else find_spec(top) or nearby
    if spec is None:
        raise InputError(
            f"there is no package {top!r}. Install it in the environment that runs advrepro, "
            "or name a file, as in path/to/file.py:name"
        )
    place = Path(next(iter(spec.submodule_search_locations or []), spec.origin or ""))
    if _is_library(place) or not place.exists():
        return None, None
    return _module_file(place.parent, where.split(".")), place.parent


def _module_file(folder: Path, names: list[str]) -> Path | None:
    path = folder.joinpath(*names)
    return next((f for f in (path / "__init__.py", Path(f"{path}.py")) if f.is_file()), None)


def _parse(file: Path) -> ast.Module:
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{file.name}, line {error.lineno}: {error.msg}") from None
    drop_docstrings(tree)
    return tree


def _check_defines(file: Path, name: str) -> None:
    names: set[str] = set()
    for node in ast.walk(_parse(file)):
        match node:
            case ast.FunctionDef(bound) | ast.ClassDef(bound) | ast.Name(bound, ast.Store()):
                names.add(bound)
            case ast.alias(imported, alias):
                names.add(alias or imported.partition(".")[0])
    if names.isdisjoint({name, "*", "__getattr__"}):
        raise InputError(_no_such_name(file.name, name, list(names)))


def _no_such_name(owner: str, name: str, names: list[str]) -> str:
    nearest = get_close_matches(name, names, n=1)
    return f"{owner} has no {name!r}." + "".join(f" Did you mean {each!r}?" for each in nearest)


def _imported_files(tree: ast.Module, file: Path, root: Path) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None)
            folder = file.joinpath(*[".."] * level).resolve() if level else root
            for alias in node.names:
                names = ".".join(filter(None, [module, alias.name])).split(".")
                parents = (names[:depth] for depth in range(level == 0, len(names) + 1))
                yield from filter(None, (_module_file(folder, each) for each in parents))


def _import_file(where: str) -> ModuleType:
    file = Path(where).expanduser().resolve()
    # Named by its path, so that a file called random.py or attack.py replaces no other module.
    name = f"_{hashlib.sha256(bytes(file)).hexdigest()[:16]}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        assert spec is not None and spec.loader is not None
        module = sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _line_of(error: Exception) -> str:
    """The innermost line that is neither ours nor a library's."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        others = (SOURCE / "advrepro", Path(ast.__file__).parent)
        if file.is_file() and not (_is_library(file) or any(map(file.is_relative_to, others))):
            return f" at {file.name}, line {frame.lineno}"
    return ""
