"""The statuses and flags of a submission, and the causes for which a mark is pending."""

from enum import StrEnum

TOLD_TO_STUDENT = True
UNLISTED = ("", "")  # no heading and no advice


class Status(StrEnum):
    GRADED = "graded"
    UNGRADED = "ungraded"  # `grade` has not yet seen these files under this key
    MISSING = "missing"
    UNREADABLE = "unreadable"
    EXCUSED = "excused"  # in the LMS's gradebook


class Flag(StrEnum):
    """Something about a submission that the instructor may want to know.

    A flag with a `heading` is listed after grading, in this order, with its `advice`. There
    `{level}` and `{student}` are filled in. Each result gives the flag a sentence of its own, which
    is on the feedback page too if the flag is `told_to_student`.
    """

    heading: str
    advice: str
    told_to_student: bool

    def __new__(
        cls, name: str, heading: str = "", advice: str = "", told_to_student: bool = False
    ) -> "Flag":
        flag = str.__new__(cls, name)
        flag._value_ = name
        flag.heading = heading
        flag.advice = advice
        flag.told_to_student = told_to_student
        return flag

    NOT_MARKED = "not-marked", "Not marked: the grader failed", "dtcourse grade {level}"
    UNREADABLE = "unreadable", "Unreadable", "Ask for it again."
    UNPLACED = "unplaced", "An unplaced file"  # its sentence is the command that places it
    NOT_TYPED = (
        "not-typed",
        "No paper is typed in",
        "dtcourse review {level}  # type it in, or absent as its version",
    )
    ABSENT = "absent", "Absent"
    PASSED_OVER = (
        "passed-over",
        "A newer attempt is of no use",
        "Ask for it again.",
        TOLD_TO_STUDENT,
    )
    OTHER_HAND_IN = (
        "other-hand-in",
        "Partners handed in different work",
        "dtcourse groups {level}  # to choose another",
        TOLD_TO_STUDENT,
    )
    DRAFT = "draft", "A draft", "Set [drafts] in course.toml."
    CLASSMATE_ID = (
        "classmate-id",
        "A classmate's ID",
        "dtcourse accept {level} {student}  # if it was a slip",
        TOLD_TO_STUDENT,
    )
    FAULT = (
        "fault",
        "Stopped at a limit",
        "If the work is honest, raise the limit.",
        TOLD_TO_STUDENT,
    )
    NOTEBOOK_MISSING = "notebook-missing", "A notebook is absent", "Ask for it.", TOLD_TO_STUDENT
    TIMESTAMP = "timestamp", "No time of handing in", "Mend timestamp.txt."
    DENIED = "denied", "Refused by the sandbox"
    READY_MADE = "ready-made", "A ready-made function"
    NO_ID = "no-id", "No ID was typed", "", TOLD_TO_STUDENT
    REJECTED_ID = "rejected-id", "A rejected ID", "", TOLD_TO_STUDENT
    # These come with a pending mark, and are listed under its cause.
    UNKNOWN_ID = "unknown-id", *UNLISTED, TOLD_TO_STUDENT
    OTHER_ID = "other-id", *UNLISTED, TOLD_TO_STUDENT
    WHOSE_PAPER = "whose-paper"
    COMPUTED = "computed"
    MISSING_PACKAGE = "missing-package"
    OTHER_VERSION = "other-version"
    STRAY_WORK = "stray-work"
    # These are worked out at export.
    LATE = "late"
    LATE_NO_TIME = "late-no-time"


class Cause(StrEnum):
    """Why a mark is not final, in the order in which to settle them."""

    WHICH_HAND_IN = "which-hand-in"  # partners handed in different work
    WHICH_PAPER = "which-paper"  # it rests on an ID that the instructor must accept or reject
    WHOSE_PAPER = "whose-paper"  # of an exam: it may be typed into the wrong student's row
    WHICH_VERSION = "which-version"  # of an exam: none was typed, or the answers fit another
    NOT_TYPED = "not-typed"  # nobody has typed all of this question in from the paper
    TYPED_UNREAD = "typed-unread"  # what was typed in from the paper cannot be read
    COMPUTED = "computed"  # the notebook works a by-hand answer out from the student's numbers
    MISSING_PACKAGE = "missing-package"
    OTHER_VERSION = "other-version"  # the code may work with the student's pandas or numpy
    DENIED = "denied"  # the sandbox refused something that honest work may need
    STRAY_WORK = "stray-work"  # work is there that could not be placed
    NOT_READ = "not-read"  # an answer is there, and its cell does not give it when run from the top
    NOT_REACHED = "not-reached"  # the notebook used up its limits before this exercise
    NOT_ON_PAPER = "not-on-paper"  # it may have been added after the student got their notebook
    BAD_TEST = "bad-test"  # the instructor's test gave no score that can be used
    ANSWER_CHANGED = "answer-changed"  # since a person marked it
    RUBRIC_CHANGED = "rubric-changed"  # it has a line that the marker never decided
    OWN_MARK = "own-mark"  # the group's answer changed since one member was given a mark for it
    TO_MARK = "to-mark"  # a person marks this exercise
