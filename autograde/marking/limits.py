"""The limits under which a level is graded."""

from msgspec.structs import replace

from autograde.course import Course, refusing_bad_settings
from autograde.model.limits import Limits
from autograde.model.settings import fault

STOCK_TIMEOUT = 30  # nbgrader's own default, which a plain assignment may count on


def limits_for(course: Course, level: str, timeout: float | None = None) -> Limits:
    limits = course.settings.limits
    if timeout is None:
        is_ours = course.has_lesson(level) or course.sets("limits", "timeout")
        timeout = limits.timeout if is_ours else _stock_timeout(course)
    readable = tuple(_existing(course, path) for path in limits.readable)
    return replace(limits, timeout=timeout, readable=readable)


def _stock_timeout(course: Course) -> float:
    stock = course.nbgrader.get("ExecutePreprocessor", {}) | course.nbgrader.get("Execute", {})
    return max(stock.get("timeout") or 0, 0) or STOCK_TIMEOUT


def _existing(course: Course, path: str) -> str:
    """Only grading needs these folders, so an unmounted disk stops no other command."""
    with refusing_bad_settings():
        if not (course.root / path).exists():
            raise fault(("limits", "readable"), path)
    return str(course.root / path)
