"""MindSpore calls a function's first argument `input`, so ours take that keyword too, or say what to write instead.

A decorator could not add that, since the graph compiler reads the function beneath.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from ms_custom_ops._runtime.implementation import BY_KEY
from ms_custom_ops._spec import SIZE

Function = TypeVar("Function", bound=Callable[..., Any])


def given_as_input(first: Any, input: Any) -> Any:
    if first is not None:
        raise TypeError("the first argument is given twice, since input is another name for it")
    return input


def shown_as(key: str) -> Callable[[Function], Function]:
    """help() and inspect get the usual form of the call, with its required inputs and without `input`."""
    required = {each.name for each in BY_KEY[key].spec.inputs if not each.is_optional}
    sizes = {each.name for each in BY_KEY[key].spec.inputs if each.type == SIZE}

    def decorate(function: Any) -> Any:
        signature = inspect.signature(function)
        parameters = [
            each.replace(default=each.empty, annotation="int | ms.Tensor" if name in sizes else "ms.Tensor")
            if name in required
            else each
            for name, each in signature.parameters.items()
            if name != "input"
        ]
        function.__signature__ = signature.replace(parameters=parameters)
        return function

    return decorate


def in_place_of(plain: Callable[..., Any]) -> Callable[[Any], Any]:
    """For a twin that also takes MindSpore's form of the call, only to refuse it. It shows as the plain function."""

    def decorate(twin: Any) -> Any:
        twin.__doc__, twin.__annotations__ = plain.__doc__, plain.__annotations__
        twin.__signature__ = inspect.signature(plain)
        return twin

    return decorate
