"""The statuses and flags of a submission, and the causes for which a mark is pending."""

from enum import StrEnum


class Status(StrEnum):
    GRADED = "graded"
    UNGRADED = "ungraded"  # `grade` has not yet seen these files under this key
    MISSING = "missing"
    UNREADABLE = "unreadable"
    EXCUSED = "excused"  # in the LMS's gradebook


class Flag(StrEnum):
    """Something about a submission that the instructor may want to know."""

    UNREADABLE = "unreadable"
    NOT_MARKED = "not-marked"  # the grader failed, through no fault of the student's
    NO_ID = "no-id"
    UNKNOWN_ID = "unknown-id"
    CLASSMATE_ID = "classmate-id"
    REJECTED_ID = "rejected-id"
    OTHER_ID = "other-id"
    COMPUTED = "computed"
    MISSING_PACKAGE = "missing-package"
    STRAY_WORK = "stray-work"
    FAULT = "fault"
    DENIED = "denied"
    READY_MADE = "ready-made"
    NOTEBOOK_MISSING = "notebook-missing"
    TIMESTAMP = "timestamp"
    PASSED_OVER = "passed-over"  # a newer attempt could not be used
    UNPLACED = "unplaced"  # a file that `collect` left out may be theirs
    DRAFT = "draft"
    LATE = "late"
    LATE_NO_TIME = "late-no-time"


class Cause(StrEnum):
    """Why a mark is not final, in the order in which to settle them."""

    WHICH_PAPER = "which-paper"  # it rests on an ID that the instructor must accept or reject
    COMPUTED = "computed"  # the notebook works a by-hand answer out from the student's numbers
    MISSING_PACKAGE = "missing-package"
    DENIED = "denied"  # the sandbox refused something that honest work may need
    STRAY_WORK = "stray-work"  # work is there that could not be placed
    NOT_REACHED = "not-reached"  # the notebook used up its limits before this exercise
    NOT_ON_PAPER = "not-on-paper"  # it may have been added after the student got their notebook
    BAD_TEST = "bad-test"  # the instructor's test gave no score that can be used
    ANSWER_CHANGED = "answer-changed"  # since a person marked it
    TO_MARK = "to-mark"  # a person marks this exercise
