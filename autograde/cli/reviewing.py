"""The command that writes a marking page for each marker."""

import click

from autograde.cli import exams
from autograde.cli.display import say
from autograde.cli.group import level_argument, main, section_option
from autograde.course import Course
from autograde.model.advice import command
from autograde.model.wording import counted


@main.command()
@level_argument
@click.option(
    "--markers",
    default="",
    metavar="N",
    help="How many people mark, or their names: ann,bo,cy. Default: as last time, or 1.",
)
@section_option
@click.pass_obj
def review(course: Course, level: str, markers: str, section: str) -> None:
    """Write a marking page for each marker."""
    from autograde.marking.by_hand.dividing import deal
    from autograde.records import piles
    from autograde.reports.marking_pages import PageWriter

    if course.has_exam(level):
        return exams.write_pages(course, level, markers.strip(), section)
    with course.lock():
        dealt = deal(course, level, markers.strip(), section)
        filled = [pile for pile in dealt.piles if pile.tokens]
        if filled or dealt.replaced:
            piles.save(course, level, dealt.handout)
        writer = PageWriter(course, level, dealt.handout.salt, dealt.answers)
        for pile in filled:
            to_mark = sum(dealt.awaits(pile.marker, token) for token in pile.tokens)
            say(f"{writer.write(pile)}  ({counted(to_mark, 'answer')} to mark)")
        removed = piles.remove_pages(course, level, dealt.replaced, but=filled)
    if removed:
        say(f"Removed: {', '.join(removed)}. What was marked on them can still be read.")
    if dealt.unseen:
        say(f"Marks with no answer to show: {dealt.unseen}. Use `{command('sheets', level)}`.")
    if not course.submitters(level):
        collect = command("collect", level, "DOWNLOAD.zip")
        return say(f"Nothing is collected for {level} yet. Run `{collect}`, then `grade`.")
    if not filled:
        return say("Nothing to mark on a page.")
    return say(
        f"Send each marker their page. Put the files that they save into {writer.folder}, "
        f"then run: {command('marks', level)}"
    )
