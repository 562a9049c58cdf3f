"""Why a mark is pending, in words for the student and in words for teaching staff."""

from autograde.model.marks import Pending
from autograde.model.names import Cause

WORDS = {  # for staff, then for the student
    Cause.TO_MARK: ("a person has yet to mark it", "A person has yet to mark this."),
    Cause.ANSWER_CHANGED: (
        "the answer changed after it was marked",
        "Your answer changed after it was marked, so a person will look at it again.",
    ),
    Cause.RUBRIC_CHANGED: (
        "the rubric has a new or reworded line",
        "The rubric changed after this was marked, so a person will look at it again.",
    ),
    Cause.WHICH_HAND_IN: (
        "partners handed in different work",
        "Your group handed in different versions. Your instructor will decide which counts.",
    ),
    Cause.OWN_MARK: (
        "the group's answer changed after one member was given their own mark",
        "Your group's answer changed after it was marked, so a person will look at it again.",
    ),
    Cause.WHICH_PAPER: (
        "the typed ID must be accepted or rejected",
        "Your numbers depend on the ID that you typed, which your instructor has yet to confirm.",
    ),
    Cause.WHOSE_PAPER: (
        "the paper may be in the wrong student's row",
        "Your instructor has yet to confirm which paper is yours.",
    ),
    Cause.WHICH_VERSION: (
        "the paper's version must be checked",
        "Your instructor has yet to confirm which version of the paper you had.",
    ),
    Cause.NOT_TYPED: (
        "a box is not typed in yet",
        "This answer has yet to be typed in from your paper.",
    ),
    Cause.TYPED_UNREAD: (
        "what was typed in cannot be read",
        "Your answer, as it was typed in, cannot be read. A person will look at your paper.",
    ),
    Cause.COMPUTED: (
        "code computes an answer that was to be worked by hand",
        "Code computes this answer, which was to be worked by hand. Your instructor will decide.",
    ),
    Cause.MISSING_PACKAGE: (
        "the grader lacks a package",
        "Your code imports a package that the grader lacks. Your instructor will look into it.",
    ),
    Cause.OTHER_VERSION: (
        "the code may work with another version of a library",
        "The grader has another version of a library than you. Your instructor will look into it.",
    ),
    Cause.DENIED: (
        "the sandbox refused something",
        "The grader refused something that your code tried. Your instructor will look into it.",
    ),
    Cause.STRAY_WORK: (
        "work lies outside its answer cell",
        "Your answer may be in another cell, so a person will look at it.",
    ),
    Cause.NOT_READ: (
        "the answer is there, but could not be read",
        "Your cell fails, so your answer could not be read. A person will look at it.",
    ),
    Cause.NOT_REACHED: (
        "the notebook was stopped before the exercise",
        "Your notebook was stopped before this exercise. Your instructor will look into it.",
    ),
    Cause.NOT_ON_PAPER: (
        "the exercise is not in the student's notebook",
        "This exercise is not in your notebook. Your instructor will decide how it counts.",
    ),
    Cause.BAD_TEST: (
        "a test gave no usable score",
        "The test gave no usable score, through no fault of yours. Your instructor will mend it.",
    ),
}


def for_staff(cause: Cause) -> str:
    return WORDS[cause][0]


def for_student(awaits: Pending) -> str:
    return awaits.detail or WORDS[awaits.cause][1]
