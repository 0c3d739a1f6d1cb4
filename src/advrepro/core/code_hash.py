"""A fingerprint of the code that a job runs, so that Snakemake reruns it after a real edit.

Names are followed, not files: a job depends on the functions, classes and constants that it
mentions, on those that they mention, and so on. Where they lie and what their messages say do not
count.
"""

import ast
import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

SOURCE = Path(__file__).parents[2]
ON_IMPORT = "<import>"  # stands for a module's statements that define no name
OUR_IMPORT = re.compile(r"^ *(from|import) (advrepro|\.).*\n", re.MULTILINE)
SPEAKS = re.compile(r"log\.\w+|log_fallback|heartbeat|self\._heartbeat|warnings\.warn")


@dataclass
class Definition:
    code: str = ""
    mentions: set[str] = field(default_factory=set)  # dotted names


def code_hash(*names: str, without: Collection[str] = (), neutral: str = "(?!)") -> str:
    """Hash the named modules or definitions and all that they use, less comments and docstrings.

    `without` names definitions that the job mentions but whose code cannot affect its results, and
    `neutral` is a pattern for more of them.
    """
    reached: dict[str, str] = {}
    waiting = set(names)
    while waiting:
        definition = _find(name := waiting.pop())
        reached[name] = definition.code
        mentions = definition.mentions.difference(reached, without)
        waiting |= {each for each in mentions if not re.match(neutral, each)}
    code = sorted(set(filter(None, reached.values())))
    return hashlib.sha256(repr(code).encode()).hexdigest()[:16]


def read_ahead(modules: Iterable[str]) -> None:
    """For a process that is about to fork, so that each child need not."""
    for module in modules:
        _read(module)


@cache
def _find(name: str) -> Definition:
    if _file(name).exists():
        return Definition(mentions={f"{name}.{member}" for member in _read(name)})
    module, _, member = name.rpartition(".")
    # A name that a module does not define can only come from its __getattr__.
    return _read(module).get(member) or Definition(mentions={module})


def _file(module: str) -> Path:
    path = SOURCE.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _read(module: str) -> dict[str, Definition]:
    """What a module defines or imports at its top level, by name."""
    tree = ast.parse(_file(module).read_bytes())
    drop_docstrings(tree)
    _drop_messages(tree)
    package = ".".join(_file(module).parent.relative_to(SOURCE).parts)
    statements = [part for statement in tree.body for part in _split(statement)]
    known = {ON_IMPORT, *map(_name, statements)}
    definitions: dict[str, Definition] = defaultdict(Definition)
    for statement in statements:
        nodes = list(ast.walk(statement))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        definition = definitions[_name(statement)]
        definition.code += OUR_IMPORT.sub("", ast.unparse(statement) + "\n")
        definition.mentions |= {f"{module}.{name}" for name in used & known | {ON_IMPORT}}
        definition.mentions |= set(_imports(nodes, package))
    return {ON_IMPORT: Definition()} | definitions


def drop_docstrings(node: ast.Module | ast.ClassDef | ast.FunctionDef) -> None:
    node.body = node.body[ast.get_docstring(node, clean=False) is not None :]
    for child in node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef):
            drop_docstrings(child)


def _drop_messages(tree: ast.Module) -> None:
    for node in ast.walk(tree):
        match node:
            case ast.Raise(exc=ast.Call() as call):
                call.args, call.keywords = [], []
            case ast.Expr(value=ast.Call() as call) if SPEAKS.fullmatch(ast.unparse(call.func)):
                call.args, call.keywords = [], []


def _split(statement: ast.stmt) -> list[ast.stmt]:
    """An import of several names, as one import for each."""
    match statement:
        case ast.Import(names):
            return [ast.Import([name]) for name in names]
        case ast.ImportFrom(module, names, level):
            return [ast.ImportFrom(module, [name], level) for name in names]
    return [statement]


def _name(statement: ast.stmt) -> str:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
        case ast.Import([alias]) | ast.ImportFrom(names=[alias]) if alias.name != "*":
            return alias.asname or alias.name.partition(".")[0]
    return ON_IMPORT


def _imports(nodes: list[ast.AST], package: str) -> Iterator[str]:
    """The names of ours that these nodes, which are in `package`, import."""
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            origin = ""
            if isinstance(node, ast.ImportFrom):
                origin = resolve_name("." * node.level + (node.module or ""), package) + "."
            names = (origin + alias.name for alias in node.names)
            yield from (name for name in names if name.partition(".")[0] == "advrepro")
