"""Simulated honest students who leave blanks, and who leave their scratch cells in."""

import re

from notebook_edits import add_after, new_cell, rewrite, source_of

ANYWHERE = [
    ("", "code"),
    ("import matplotlib", "code"),
    ("print('hello')", "code"),
    ("dtlib.datasets.play_tennis().head()", "code"),
    ("dtlib.datasets.play_tennis()['Play'].value_counts()", "code"),
    ("counts = [9, 5]\nshares = [n / 14 for n in counts]", "code"),
    ("x = 3", "code"),
    ("# help(np.log2)", "code"),
    ("# TODO: come back to this", "code"),
    ("print(entropy([1, 2]", "code"),
    ("undefined_name", "code"),
    ("from google.colab import drive", "code"),
    ("lesson.summary()", "code"),
    ("Ask in office hours", "markdown"),
    ("## Notes", "markdown"),
]
# By an exercise that was answered, or by a practice.
WORKING = [
    ("-(3 / 8) * math.log2(3 / 8) - (5 / 8) * math.log2(5 / 8)", "code"),
    ("p = 5 / 14\nprint(1 - p**2 - (1 - p) ** 2)", "code"),
    ("# 0.940 - 0.694 = 0.246", "code"),
    ("def h(p):\n    return -p * math.log2(p)", "code"),
    ("The parent has 9 and 5, so its entropy is 0.940.", "markdown"),
]


def with_scratch(simulator, student, random):
    """Partly wrong, with a quarter of the answers blank and about a dozen extra cells."""
    notebook = simulator.notebook(student, "partly-wrong")
    for name, exercise in simulator.level.graded.items():
        anchors = [name] if exercise.kind == "written" else [name, f"{name}-test"]
        if random.random() < 0.25:
            rewrite(notebook, name, exercise.stub())
        elif random.random() < 0.5:
            add_after(notebook, random.choice(anchors), *random.choice(WORKING))
        elif exercise.kind == "number":
            rewrite(notebook, name, f"# 5/14 of the rows\n{source_of(notebook, name)}")
    _practise(notebook["cells"], random)
    for _ in range(6):
        place = random.randrange(4, len(notebook["cells"]) + 1)
        notebook["cells"].insert(place, new_cell(*random.choice(ANYWHERE)))
    return notebook


def _practise(cells, random):
    for place, cell in reversed(list(enumerate(cells))):
        source = "".join(cell["source"])
        if source.startswith("lesson.practice(") and random.random() < 0.5:
            cell["source"] = re.sub(r'=""(?!")', '="0.811"', source)
            cells.insert(place + random.randrange(2), new_cell(*random.choice(WORKING)))
