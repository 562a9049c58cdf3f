"""The error that is shown as a message."""


class CourseError(Exception):
    """Something that the instructor can put right. The message names the cause and next step."""
