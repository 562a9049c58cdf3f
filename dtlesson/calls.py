"""Calling a student's function, with the ready-made versions of it switched off."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from traceback import walk_tb
from types import CodeType, FunctionType
from typing import Any

from dtlesson.values import pack

OUR_ERRORS = ("ReadyMade", "Stopped")  # a student's exception of such a name must not pass for one


class ReadyMade(RuntimeError):
    """The student's function left the work to a library's version of itself."""


def call_each(
    namespace: dict, name: str, inputs: Iterable[Sequence], ready_made: Sequence[str]
) -> Iterator[dict]:
    """Yield `{"value": packed}` or `{"error": type, "message": text}` for each call."""
    originals: dict[FunctionType, CodeType] = {}
    try:
        for arguments in inputs:
            # Look each time, since the function may import a library as it runs.
            for function in filter(None, map(loaded, ready_made)):
                if function not in originals:  # swapping the code catches every alias too
                    code = originals[function] = function.__code__
                    function.__code__ = _trap(function.__name__, len(code.co_freevars))
            if name in namespace:
                yield outcome_of(namespace[name], arguments)
            else:
                yield {"error": "NotImplementedError", "message": f"{name} is not defined"}
    finally:
        for function, code in originals.items():
            function.__code__ = code


def stand_ins(sources: dict[str, str]) -> dict[str, Callable]:
    """The functions that these sources define, out of reach of the student's own names."""
    scope: dict[str, Any] = {}
    for source in sources.values():
        exec(source, scope)
    return {name: scope[name] for name in sources}


def outcome_of(function: Callable, arguments: Sequence) -> dict[str, Any]:
    try:
        return {"value": pack(function(*arguments))}
    except ReadyMade as error:
        message = f"{_called(error)} does the very work that you were asked to write"
        return {"error": "ReadyMade", "message": message}
    except (Exception, SystemExit) as error:
        name = type(error).__name__
        return {"error": "Exception" if name in OUR_ERRORS else name, "message": str(error)[:200]}


def loaded(dotted: str) -> FunctionType | None:
    """The function or method of that name, if its library has been imported."""
    package, *path = dotted.split(".")
    found = sys.modules.get(package)
    for name in path:  # not getattr, which would make SciPy import a submodule
        found = getattr(found, "__dict__", {}).get(name)
    return found if isinstance(found, FunctionType) else None


@cache
def _trap(name: str, free_variables: int) -> CodeType:
    """Code that raises `ReadyMade`. It must close over as much as the code that it replaces."""
    names = "".join(f"free{n}, " for n in range(free_variables))
    refuse = f"raise __import__('sys').modules[{__name__!r}].ReadyMade"
    scope: dict[str, Any] = {}
    exec(f"def outer({names}):\n def trap(*a, **k): [{names}]; {refuse}\n return trap", scope)
    return scope["outer"](*range(free_variables)).__code__.replace(co_name=name)


def _called(error: ReadyMade) -> str:
    """The library function that the student called, rather than the inner one that was trapped."""
    calls = [
        (str(frame.f_globals.get("__name__")).partition(".")[0], frame.f_code.co_name)
        for frame, _ in walk_tb(error.__traceback__)
    ][1:]
    library = calls[-1][0]
    return next(f"{library}'s {name}" for at, name in calls if at == library and name != "wrapper")
