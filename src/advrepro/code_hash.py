"""A fingerprint of the code that a job runs, so that Snakemake reruns it after a real edit."""

import ast
import hashlib
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).parent.parent


@cache
def code_hash(*modules: str) -> str:
    """Hash the modules and all that they import from this package, less comments and docstrings."""
    reached: set[str] = set()
    waiting = set(modules)
    while waiting:
        reached.add(module := waiting.pop())
        waiting |= _read(module)[1] - reached
    code = "".join(_read(module)[0] for module in sorted(reached))
    return hashlib.sha256(code.encode()).hexdigest()[:16]


def _file(module: str) -> Path:
    path = SOURCE.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _read(module: str) -> tuple[str, frozenset[str]]:
    """A module's code without its prose, and the modules of this package that it imports."""
    tree = ast.parse(_file(module).read_bytes())
    imported = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
        elif isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            imported |= {name if _file(name).exists() else str(node.module) for name in members}
    return ast.dump(tree), frozenset(name for name in imported if name.startswith("advrepro"))
