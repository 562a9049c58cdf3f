"""The limits under which a level is graded."""

from msgspec.structs import fields, replace

from autograde.course import Course, CourseError
from autograde.model.limits import Limits

STOCK_TIMEOUT = 30  # nbgrader's own default, which a plain assignment may count on


def limits_for(course: Course, level: str, timeout: float | None = None) -> Limits:
    chosen: dict = dict(course.settings.get("limits", {}))
    names, readable = [field.name for field in fields(Limits)[:-1]], chosen.pop("readable", [])
    if not isinstance(readable, list) or not all((course.root / str(p)).exists() for p in readable):
        raise CourseError(
            'Under [limits], write readable = ["/a/folder"], with folders that exist.'
        )
    for name, value in chosen.items():
        if name not in names or type(value) not in (int, float) or not 0 < value < 1e9:
            raise CourseError(
                f"course.toml has {name} = {value!r} under [limits]. "
                f"Give a positive number, for one of: {', '.join(names)}."
            )
    if not course.has_lesson(level):
        stock = course.nbgrader.get("ExecutePreprocessor", {}) | course.nbgrader.get("Execute", {})
        chosen.setdefault("timeout", max(stock.get("timeout") or 0, 0) or STOCK_TIMEOUT)
    chosen["readable"] = tuple(str(course.root / str(path)) for path in readable)
    return Limits(**chosen) if timeout is None else replace(Limits(**chosen), timeout=timeout)
