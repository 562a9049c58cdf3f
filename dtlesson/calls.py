"""Calling a student's function, with the ready-made versions of it switched off."""

import linecache
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from numbers import Integral
from traceback import walk_tb
from types import CodeType, FrameType, FunctionType
from typing import Any

from dtlesson.outcomes import STOPPED
from dtlesson.values import pack

# Outcomes that only we may report. A student's exception of such a name is called "Exception".
OUR_ERRORS = ("ReadyMade", STOPPED)


class ReadyMade(RuntimeError):
    """The student's function left the work to a library's version of itself."""


def call_each(
    namespace: dict, name: str, inputs: Iterable[Sequence], ready_made: Sequence[str]
) -> Iterator[dict]:
    """Yield `{"value": packed}` or `{"error": type, "message": text}` for each call."""
    originals: dict[FunctionType, CodeType] = {}
    try:
        for arguments in inputs:
            _switch_off(ready_made, originals)  # each time, since a call may import a library
            if name in namespace:
                yield outcome_of(namespace[name], arguments, namespace)
            else:
                yield {"error": "NotImplementedError", "message": f"{name} is not defined"}
    finally:
        for function, code in originals.items():
            function.__code__ = code


def _switch_off(ready_made: Sequence[str], originals: dict[FunctionType, CodeType]) -> None:
    """Swap each function's code for a trap, which catches every alias of the function too."""
    for dotted in ready_made:
        function = loaded(dotted)
        if function and function not in originals:
            originals[function] = function.__code__
            function.__code__ = _trap(function.__name__, len(function.__code__.co_freevars))


def stand_ins(sources: dict[str, str]) -> dict[str, Callable]:
    """The functions that these sources define, out of reach of the student's own names."""
    scope: dict[str, Any] = {}
    for source in sources.values():
        exec(source, scope)
    return {name: scope[name] for name in sources}


def outcome_of(
    function: Callable, arguments: Sequence, notebook: dict | None = None
) -> dict[str, Any]:
    """An error comes with its line, if code in the `notebook` namespace led to it."""
    try:
        return {"value": pack(function(*arguments))}
    except ReadyMade as error:
        message = f"{_called(error)} does the very work that you were asked to write"
        return {"error": "ReadyMade", "message": message}
    except (Exception, SystemExit) as error:
        name = type(error).__name__
        outcome: dict[str, Any] = {"error": "Exception" if name in OUR_ERRORS else name}
        if isinstance(error, KeyError) and _asked_for_position(error):
            outcome["by_position"] = True
        return outcome | {"message": str(error)[:200], **_last_line(error, notebook)}


def _asked_for_position(error: KeyError) -> bool:
    """Before pandas 3, `series[0]` gave the first item if the labels were not numbers."""
    for frame, _ in walk_tb(error.__traceback__):
        is_series = frame.f_globals.get("__name__") == "pandas.core.series"
        if is_series and frame.f_code.co_name == "__getitem__":
            series = frame.f_locals["self"]
            key = frame.f_locals.get("key")
            is_position = isinstance(key, Integral) and -len(series) <= int(key) < len(series)
            return is_position and series.index.inferred_type not in ("integer", "floating")
    return False


def _last_line(error: BaseException, notebook: dict | None) -> dict[str, Any]:
    for frame, line in reversed(list(walk_tb(error.__traceback__))):
        if frame.f_globals is notebook:
            source = linecache.getline(frame.f_code.co_filename, line or 0).strip()
            return {"line": line, "source": source} if source else {}
    return {}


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
    names = ", ".join(f"free{n}" for n in range(free_variables))
    source = (
        f"def outer({names}):\n"
        f"    def trap(*args, **kwargs):\n"
        f"        [{names}]\n"
        f"        raise __import__('sys').modules[{__name__!r}].ReadyMade\n"
        f"    return trap\n"
    )
    scope: dict[str, Any] = {}
    exec(source, scope)
    trap = scope["outer"](*range(free_variables))
    return trap.__code__.replace(co_name=name)


def _called(error: ReadyMade) -> str:
    """The library function that the student called, rather than the inner one that was trapped."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__)][1:]  # the first is `outcome_of`
    library = _package(frames[-1])
    names = [frame.f_code.co_name for frame in frames if _package(frame) == library]
    outermost = next(name for name in names if name != "wrapper")  # pass over decorators
    return f"{library}'s {outermost}"


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
