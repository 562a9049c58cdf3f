"""The limits and the set-up under which a level is graded."""

from msgspec.structs import replace

from autograde.course import Course, refusing_bad_settings
from autograde.model.limits import Limits
from autograde.model.settings import fault
from autograde.sandbox.interface import Setup

STOCK_TIMEOUT = 30  # nbgrader's own default, which a plain assignment may count on


def course_limits(course: Course) -> Limits:
    """The settings' limits, in which the readable folders are absolute."""
    limits = course.settings.limits
    return replace(limits, readable=tuple(_existing(course, path) for path in limits.readable))


def limits_for(course: Course, level: str, timeout: float | None = None) -> Limits:
    """The course's limits with the level's timeout, unless `timeout` overrides that."""
    if timeout is None:
        timeout = _default_timeout(course, level)
    return replace(course_limits(course), timeout=timeout)


def setup_for(course: Course, limits: Limits, cases: dict[str, list] | None) -> Setup:
    """Outside a course, as `doctor` may be, no folder is private."""
    private = course.private_paths if course.levels else []
    return Setup(limits, private, cases, course.settings.container, [course.folder("source")])


def _default_timeout(course: Course, level: str) -> float:
    """A plain assignment keeps nbgrader's timeout, unless course.toml sets one."""
    if course.has_lesson(level) or course.sets("limits", "timeout"):
        return course.settings.limits.timeout
    stock = course.nbgrader.get("ExecutePreprocessor", {}) | course.nbgrader.get("Execute", {})
    timeout = stock.get("timeout") or 0
    return timeout if timeout > 0 else STOCK_TIMEOUT  # to nbgrader, None and -1 mean no limit


def _existing(course: Course, path: str) -> str:
    """It is checked here, not with the settings, so that an unmounted disk stops only grading."""
    with refusing_bad_settings():
        if not (course.root / path).exists():
            raise fault(("limits", "readable"), path, "a folder that exists")
    return str(course.root / path)
