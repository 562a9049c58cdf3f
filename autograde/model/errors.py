"""The errors that are shown as messages."""


class CourseError(Exception):
    """Something that the instructor can put right. The message names the cause and next step."""


class BadSetting(ValueError):
    """The message names the setting, its value and what to write."""
