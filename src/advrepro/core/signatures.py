"""Refuse a call that a user's code could not take: from its text if that shows, or else later."""

import ast
import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from inspect import Parameter, Signature
from typing import Any

from advrepro.core.errors import InputError
from advrepro.core.user_code import definition, short_name

PLAIN_BASES = {"object", "Module", "nn.Module", "torch.nn.Module"}  # which change no call


def check_call(label: str, function: Callable[..., Any], /, *given: Any, **arguments: Any) -> None:
    try:
        signature = inspect.signature(function)
    except ValueError:  # some compiled functions have none
        return
    _bind(label, signature, given, arguments)


def check_signature(
    reference: str,
    arguments: Mapping[str, Any],
    given: Sequence[str] = (),
    offered: Collection[str] = (),
    made_with: int = 0,
) -> None:
    """The same before any job starts, and without importing the code.

    A function is called with `given`, its `arguments`, and whichever of `offered` it names. A class
    is made with its arguments and the first `made_with` of `given`, and called with the rest.
    """

    def check(node: ast.stmt | None, passed: Sequence[str], named: Mapping[str, Any]) -> None:
        if isinstance(node, ast.FunctionDef) and not node.decorator_list:
            signature, shown = _signature(node.args), [x for x in passed if x != "self"]
            extras = dict.fromkeys(x for x in offered if x in signature.parameters)
            label = short_name(reference) + (f", called with ({', '.join(shown)})" if shown else "")
            _bind(label, signature, passed, extras | dict(named))

    match definition(reference):
        case ast.ClassDef(bases=bases, body=body, decorator_list=[]):
            if given and not PLAIN_BASES.issuperset(map(ast.unparse, bases)):
                return  # a library's base class decides how it is called
            methods = {getattr(each, "name", ""): each for each in body}
            check(methods.get("__init__"), ["self", *given[:made_with]], arguments)
            if given:
                call = methods.get("__call__") or methods.get("forward")
                check(call, ["self", *given[made_with:]], {})
        case function:
            check(function, given, arguments)


def _bind(label: str, signature: Signature, given: Sequence[Any], named: Mapping[str, Any]) -> None:
    try:
        signature.bind_partial(*given, **named)  # first, as a misspelt name is also missing
        signature.bind(*given, **named)
    except TypeError as error:
        taken = ", ".join(name for name in signature.parameters if name != "self")
        raise InputError(f"{label}: {error}. It takes: {taken or 'nothing'}.") from None


def _signature(listed: ast.arguments) -> Signature:
    positional = [*listed.posonlyargs, *listed.args]
    defaults = [*[None] * (len(positional) - len(listed.defaults)), *listed.defaults]
    groups = {
        Parameter.POSITIONAL_OR_KEYWORD: list(zip(positional, defaults, strict=True)),
        Parameter.VAR_POSITIONAL: [(listed.vararg, None)],
        Parameter.KEYWORD_ONLY: list(zip(listed.kwonlyargs, listed.kw_defaults, strict=True)),
        Parameter.VAR_KEYWORD: [(listed.kwarg, None)],
    }
    return Signature(
        [
            Parameter(name.arg, kind, default=default or Parameter.empty)
            for kind, group in groups.items()
            for name, default in group  # type: ignore[attr-defined]
            if name
        ]
    )
