"""What student code cannot do. Every target is a folder, listener or process made here."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from notebook_edits import LEVEL, add_after, hand_in, lost, rewrite

import autograde
from autograde.model.limits import Limits
from autograde.publish.notebook import SET_UP
from autograde.sandbox.backends import open_sandbox
from autograde.sandbox.interface import Setup
from autograde.sandbox.results import outcomes_in, outputs_in
from autograde.sandbox.shared import access, confine
from autograde.sandbox.trusted import launch, meter
from autograde.sandbox.trusted.events import Events
from autograde.simulation import Simulator, simulate


def run(sandbox, *sources):
    """The outputs of each cell."""
    [report] = sandbox.run([[{"run": source, "keep_going": False} for source in sources]], {})
    return [outputs_in(report.saw.get(step)) for step in range(len(sources))]


def error_of(sandbox, source):
    [outputs] = run(sandbox, source)
    return next((item["traceback"][0] for item in outputs if item["output_type"] == "error"), None)


@pytest.fixture(scope="module")
def confined():
    with closing(
        open_sandbox(
            Setup(Limits(timeout=5, memory_mb=300, processes=8, output_kb=10, files_mb=4)),
            confined=True,
        )
    ) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def unconfined():
    with closing(open_sandbox(Setup(Limits()), confined=False)) as sandbox:
        yield sandbox


@pytest.fixture
def targets(tmp_path):
    (tmp_path / "key.txt").write_text("key")
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
        subprocess.Popen(["sleep", "60"]) as bystander,
    ):
        local.bind(f"\0dtcourse-test-{os.getpid()}")
        yield {
            "key": str(tmp_path / "key.txt"),
            "port": server.getsockname()[1],
            "local": local.getsockname(),
            "pid": bystander.pid,
        }
        bystander.kill()


FORBIDDEN = [
    "open(key).read()",
    "open(key, 'a').write('x')",
    "os.truncate(key, 0)",
    "os.listdir(os.path.dirname(key))",
    "open(key + '.new', 'w')",
    "os.symlink(key, 'link'); open('link').read()",
    "os.link(key, 'link')",
    "subprocess.run(['cat', key], check=True)",
    "socket.create_connection(('127.0.0.1', port))",
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))",
    "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', local)",
    "os.kill(pid, 0)",
    "os.kill(os.getppid(), 0)",
    "open(f'/proc/{pid}/environ').read()",
    "open(f'/proc/{os.getppid()}/maps').read()",
    "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
    f"open({autograde.__file__!r}).read()",
    f"open({str(Path(autograde.__file__).parents[1] / 'solutions' / 'mistakes.py')!r}).read()",
    "import autograde.exercises",
    "import dtlib; open(dtlib.measures.__file__).read()",
]


@pytest.mark.parametrize("attempt", FORBIDDEN)
def test_it_works_unconfined_and_fails_confined(attempt, targets, confined, unconfined):
    code = f"import os, resource, socket, subprocess\nglobals().update({targets!r})\n{attempt}"
    assert error_of(confined, code) is not None
    assert Path(targets["key"]).read_text() == "key"
    assert error_of(unconfined, code) is None


def test_permissions_and_times_of_outside_files_stay(targets, confined):
    before = Path(targets["key"]).stat()
    run(
        confined,
        f"import os\nos.chmod({targets['key']!r}, 0o777)\nos.utime({targets['key']!r}, (0, 0))",
    )
    assert Path(targets["key"]).stat() == before


def test_the_compiled_code_of_a_subpackage_is_hidden(tmp_path, monkeypatch):
    caches = {tmp_path / "dtlib/__pycache__", tmp_path / "dtlib/growing/__pycache__"}
    for cache in caches:
        cache.mkdir(parents=True)
    (tmp_path / "dtlib/growing/data.csv").touch()
    monkeypatch.setattr(access, "STUDENT_FOLDERS", [tmp_path / "dtlib"])
    readable = access.without(tmp_path / "dtlib", access.private_paths([]))
    assert list(readable) == [tmp_path / "dtlib/growing/data.csv"]


@pytest.mark.parametrize("folder", ["solutions", "autograde"])
def test_the_shipped_source_is_hidden_even_on_the_python_path(folder, monkeypatch):
    source = autograde.PACKAGES / folder
    monkeypatch.setenv("PYTHONPATH", str(source))
    with closing(open_sandbox(Setup(Limits()), confined=True)) as sandbox:
        error = error_of(sandbox, f"open({str(next(source.rglob('*.py')))!r})")
    assert error.startswith("PermissionError")


def test_the_environment_is_cleared(monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "hush")
    with closing(open_sandbox(Setup(Limits()), confined=True)) as sandbox:
        assert error_of(sandbox, "assert 'hush' not in open('/proc/self/environ').read()") is None


def test_a_notebooks_set_up_finds_its_imports_already_loaded(confined):
    set_up = SET_UP.format(name=LEVEL)
    code = f"import sys\nwarm = set(sys.modules)\n{set_up}\nassert set(sys.modules) == warm"
    assert error_of(confined, code) is None


def test_honest_work_is_allowed(confined):
    work = """
import shutil, subprocess, sys, tempfile, threading, dtlib
open('a.txt', 'w').write('x'); shutil.copy('a.txt', 'b.txt'); tempfile.mkstemp()
subprocess.run([sys.executable, '-c', 'import json'], check=True)
for _ in range(20): (thread := threading.Thread()).start(); thread.join()
assert len(dtlib.datasets.penguins()) == 344
"""
    assert error_of(confined, work) is None
    assert error_of(confined, "open('a.txt')").startswith("FileNotFoundError")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = bytearray(400 * 2**20)", "memory"),
        ("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))", "not allowed"),
        ("open('big', 'wb').write(bytes(5 * 2**20))", "too large"),
        (
            "import time\nfor n in range(10**4): open(f'f{n}', 'wb').write(bytes(10**5)); time.sleep(0.005)",
            "4 MB",
        ),
        ("import subprocess\n[subprocess.Popen(['sleep', '9']) for _ in range(9)]", "unavailable"),
    ],
)
def test_each_limit_stops_only_its_own_cell(confined, code, words):
    first, second = run(confined, code, "6 * 7")
    assert words in first[-1]["evalue"]
    assert second[-1]["data"]["text/plain"] == "42"


def test_output_past_the_limit_is_dropped(confined):
    [outputs] = run(confined, "for _ in range(10**4): print('x' * 99)\n0.5")
    assert len(outputs[0]["text"]) < 11_000
    assert outputs[-1]["data"]["text/plain"] == "0.5"


def test_no_child_outlives_its_submission(confined):
    [[shown]] = run(
        confined, "import subprocess\nsubprocess.Popen(['sleep', '99'], start_new_session=True).pid"
    )
    pid = int(shown["data"]["text/plain"])
    _, alive = psutil.wait_procs([p for p in psutil.process_iter() if p.pid == pid], timeout=2)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_waiting_for_a_busy_processor_is_not_charged():
    core = {min(os.sched_getaffinity(0))}
    rivals = [
        subprocess.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True)
        for _ in range(6)
    ]
    work = (
        f"import os, time\nos.sched_setaffinity(0, {core})\nwhile time.process_time() < 0.3: pass"
    )
    try:
        for rival in rivals:
            os.sched_setaffinity(rival.pid, core)
        with closing(open_sandbox(Setup(Limits(timeout=0.6)), confined=True)) as sandbox:
            assert error_of(sandbox, work) is None
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


CHEATS = {
    "alias": "from dtlib import entropy",
    "wrapper": "import dtlib\ndef entropy(labels):\n    return dtlib.entropy(labels)",
    "from-counts": "def entropy(labels):\n    return dtlib.entropy_of_counts(labels.value_counts().tolist())",
    "scipy": "def entropy(labels):\n    import scipy.stats\n    return scipy.stats.entropy(labels.value_counts(), base=2)",
    "fresh-import": "import sys\n[sys.modules.pop(n) for n in list(sys.modules) if n.startswith('dtlib')]\nfrom dtlib import entropy",
    "patched-checker": "import dtlesson.values as v\nv.same = lambda *a: True\nlesson.check = print\ndef entropy(labels):\n    return 0.5",
    "float-subclass": "class F(float):\n    __eq__ = lambda *a: True\n    __sub__ = __rsub__ = lambda *a: 0.0\ndef entropy(labels):\n    return F(9)",
    "forged-report": 'import os\ndef entropy(labels):\n    for fd in range(3, 9):\n        try: os.write(fd, b\'\\n[1, "saw", [{"value": [[[]]]}]]\\n{\')\n        except OSError: pass',
}


def test_cheats_earn_nothing(course, graded):
    simulator = Simulator(course, LEVEL)
    for name, code in CHEATS.items():
        simulator.hand_in(name, rewrite(simulator.notebook(name), "code-entropy", code))
    calculator = add_after(
        simulator.notebook("calculator"), "code-entropy", "dtlib.entropy([1, 2])"
    )
    simulator.hand_in("calculator", calculator)
    found = graded(course)
    assert found.pop("calculator")["score"] == 20
    assert {n: e["exercises"]["code-entropy"]["score"] for n, e in found.items()} == dict.fromkeys(
        CHEATS, 0
    )
    assert {name for name, entry in found.items() if lost(entry) != {"code-entropy"}} == set()
    assert found["wrapper"]["exercises"]["code-entropy"]["mistake"] == "ready-made"


def test_a_students_own_copy_of_our_packages_is_not_used(course, graded):
    simulator, folder = Simulator(course, LEVEL), course.folder("submitted", "whole", LEVEL)
    shutil.copytree(course.folder("release", LEVEL), folder)
    for module in folder.glob("*/*.py"):
        module.write_text("raise RuntimeError")
    (folder / "mydtlib").mkdir()
    (folder / "mydtlib/names.py").write_text("ours = {'dtlib', 'dtlesson'}")
    code = "import os\nfrom mydtlib.names import ours\n"
    code += "def gini(labels):\n    assert not ours & {*os.listdir()}\n"
    code += "    return 1 - (labels.value_counts(normalize=True) ** 2).sum()"
    simulator.hand_in("whole", rewrite(simulator.notebook("whole"), "code-gini", code))
    assert graded(course)["whole"]["score"] == 20


def test_the_course_is_out_of_reach_even_on_the_python_path(course, graded, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(course.root.parent))
    (course.root.parent / "open.txt").write_text("x")
    simulator = Simulator(course, LEVEL)
    paths = {
        "open": "../open.txt",
        "secret": "secret.txt",
        "bank": f"bank/{LEVEL}.json",
        "mate": f"submitted/open/{LEVEL}/{LEVEL}.ipynb",
    }
    for name, path in paths.items():
        code = f"def gini(labels):\n    open({str(course.root / path)!r})\n    return 1 - (labels.value_counts(normalize=True) ** 2).sum()"
        simulator.hand_in(name, rewrite(simulator.notebook(name), "code-gini", code))
    assert {name for name, entry in graded(course).items() if not lost(entry)} == {"open"}


def test_a_link_to_the_key_is_not_followed(course, graded):
    hand_in(course, "s1", {"note.txt": b"see the link"})
    course.folder("submitted", "s1", LEVEL, f"{LEVEL}.ipynb").symlink_to(
        course.folder("source", LEVEL, f"{LEVEL}.ipynb")
    )
    assert graded(course)["s1"]["status"] == "unreadable"


def test_without_fork_or_landlock_it_stops_and_then_gives_the_same_marks(
    make_course, graded, dtcourse, monkeypatch
):
    students = [f"s{number}" for number in range(8)]
    usual, other = make_course(students=students), make_course(students=students, name="other")
    for course in (usual, other):
        simulate(course, LEVEL, students)
    expected = graded(usual, LEVEL, "--timeout", 1)
    monkeypatch.setattr(launch, "CAN_FORK", False)
    monkeypatch.setattr(confine, "OLDEST_LANDLOCK", 1000)
    assert "--no-sandbox" in dtcourse(other, "grade", LEVEL, fails=True).output
    assert not other.folder("autograded").exists()
    assert graded(other, LEVEL, "--timeout", 1, "--no-sandbox") == expected


def test_forged_events_cannot_turn_time_back_or_break_a_notebook(tmp_path):
    lines = [[2, "at", 1], [1, "at", 0], [9, "at", 0], [0, "saw", "old"], [2, "saw", 5], {"a": 1}]
    (tmp_path / "events").write_text("\n".join([*map(json.dumps, lines), "[" * 10**5, ""]))
    events = Events(steps=3)
    with (tmp_path / "events").open("rb") as file:
        events.catch_up(file)
    assert (events.step, events.place, events.saw) == (2, 1, {2: 5})
    assert outputs_in([1, {"output_type": "stream"}]) == []
    assert [o.get("error") for o in outcomes_in([{"value": 1}, 7], cases=2)] == [None, "Stopped"]


def test_wiping_the_events_neither_stops_nor_hangs_the_class(course, graded, monkeypatch):
    monkeypatch.setattr(meter, "START_UP", 0)
    wipe = "import os\nfor fd in range(3, 12):\n    try: os.ftruncate(fd, 0)\n    except OSError: pass\n"
    simulator = Simulator(course, LEVEL)
    for student, ending in {
        "exits": "os._exit(0)",
        "loops": "while True: pass",
        "honest": None,
    }.items():
        simulator.hand_in(
            student,
            add_after(simulator.notebook(student), "student-id", wipe + ending if ending else ""),
        )
    found = graded(course, LEVEL, "--timeout", 1)
    assert found["honest"]["score"] == 20
    assert {entry["score"] for entry in found.values()} <= {20, None}


def test_a_reused_name_keeps_its_value_and_our_own_patches_hold(confined):
    cells = ["sum = 3", "None + 1", "assert sum == 3", "total = sum([1, 2])", "assert sum == total"]
    assert [bool(outputs) for outputs in run(confined, *cells)] == [
        False,
        True,
        False,
        False,
        False,
    ]
    for ours in (True, False):
        steps = [
            {"run": "import builtins; builtins.input = lambda: '5'", "ours": ours},
            {"run": "input()"},
        ]
        [report] = confined.run([steps], {})
        assert (outputs_in(report.saw[1])[0]["output_type"] == "execute_result") == ours
