"""An override for a student who may be in a group: for the group's hand-in, or for them alone."""

from autograde.course import Course
from autograde.marking.by_hand import reading, typed
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.marks import Result
from autograde.model.names import Status
from autograde.records import gradebook, grades, groups, member_marks, roster
from autograde.records.member_marks import MemberMark


def override(
    course: Course, level: str, who: str, exercise: str, mark: str, comment: str | None, alone: bool
) -> str:
    student = roster.find(course, who).id
    grouping = groups.load(course, level)
    if not (grouping.by_student or grouping.sent_for):
        return reading.override(course, level, student, exercise, mark, comment)
    sharing = gradebook.sharing(course, level)
    [shared] = sharing.hand_ins([student])
    if not shared.work_of:
        return reading.override(course, level, student, exercise, mark, comment)
    if shared.status == Status.UNGRADED:  # so it is not known yet which hand-in counts
        grades.marked(course, level)
    if alone and shared.group:
        return _alone(course, level, student, shared, exercise, mark, comment)
    said = reading.override(course, level, shared.work_of, exercise, mark, comment)
    group = grouping.of(student)
    for folder in sharing.handed_in[group] if mark == typed.TAKE_BACK else ():
        reading.override(course, level, folder.holder, exercise, mark, None)
    if not shared.group:
        return said
    own = member_marks.load(course, level)
    apart = [member for member in group.members if exercise in own.get(member, {})]
    but = f" The marks given to {', '.join(apart)} alone still stand." if apart else ""
    whom = f"It counts for all of {group.name}: {', '.join(group.members)}."
    return f"{said} {whom}{but or ' For one of them, add --alone.'}"


def _alone(
    course: Course,
    level: str,
    student: str,
    shared: Result,
    exercise: str,
    typed_mark: str,
    comment: str | None,
) -> str:
    if not shared.marks:
        raise CourseError(
            f"The work of {shared.group} is unreadable. Mark all its exercises without --alone "
            f"first, or regroup: `{command('groups', level, 'FILE')}`."
        )
    if exercise not in shared.marks:
        raise CourseError(f"{level} has no exercise {exercise!r}, only: {', '.join(shared.marks)}.")
    if typed_mark == typed.TAKE_BACK:
        member_marks.give(course, level, student, exercise, None)
        return f"Saved. {student} has the group's mark again."
    mark = shared.marks[exercise]
    score = typed.score_in(typed_mark, mark.max_score, exercise)
    if comment is None:
        earlier = member_marks.load(course, level).get(student, {}).get(exercise)
        comment = earlier.comment if earlier else ""
    new = MemberMark(member_marks.about(mark), score, mark.max_score, comment)
    member_marks.give(course, level, student, exercise, new)
    return f"Saved, for {student} alone.{reading.if_credited(course, level, exercise)}"
