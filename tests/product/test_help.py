import re

from autograde.cli import main
from autograde.cli.overview import OTHERS


def test_help_lists_each_command_once_under_its_stage_and_whole(dtcourse, tmp_path):
    said = dtcourse(tmp_path, "--help").output
    listed = re.findall(r"^  ([a-z]+)  ", said, re.MULTILINE)
    assert sorted(listed) == sorted(main.commands)
    assert OTHERS not in said
    assert listed.index("release") < listed.index("collect") < listed.index("export")
    for command in main.commands.values():
        summary = command.help.partition("\n\n")[0]
        assert " ".join(summary.split()) in " ".join(said.split())
