"""Each way of installing gives a working `dtcourse demo`, away from the checkout."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from notebook_edits import LEVELS

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
CONDA = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
needs_conda = pytest.mark.skipif(not CONDA, reason="needs micromamba, mamba or conda")
NOBODY = 65534
MANUAL = (ROOT / "docs/install.md").read_text("utf-8")


def run(*command, cwd, **options):
    hidden = ("PYTHONPATH", "VIRTUAL_ENV", "MAKEFLAGS", "MAKELEVEL", "XDG_CACHE_HOME")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    path = [
        folder
        for folder in environment["PATH"].split(os.pathsep)
        if not folder.startswith(str(ROOT))
    ]
    environment |= {"PATH": os.pathsep.join(path)} | options.pop("env", {})
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture
def home():
    """Open to other users, with spaces and accents in its path."""
    with tempfile.TemporaryDirectory(prefix="cours d'été ") as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", "--quiet", ROOT, "clone", cwd=tmp_path)
    return tmp_path / "clone"


def environment_with(home, *requirements, python=sys.executable):
    run(python, "-m", "venv", "venv", cwd=home)
    run(home / "venv/bin/python", "-m", "pip", "install", "--quiet", *requirements, cwd=home)
    return home / "venv/bin"


def check_demo(scripts, home, levels=("2-application",), **options):
    run(
        scripts / "dtcourse", "demo", *(f"--level={level}" for level in levels), cwd=home, **options
    )
    check_pages(home / "demo", levels)


def check_pages(demo, levels):
    for level in levels:
        assert len(list(demo.glob(f"feedback/*/{level}/{level}.html"))) == 30
    assert "20 of 20 points" in (demo / "feedback/s01/2-application/2-application.html").read_text()


def test_each_make_target_in_a_fresh_clone(clone):
    """They share one install, which `make demo` begins."""
    check_make_demo(clone)
    check_make_notebooks(clone)
    check_make_bench(clone)


def check_make_demo(clone):
    run("make", "demo", cwd=clone)
    check_pages(clone / "demo", LEVELS[:2])
    assert not (clone / ".venv/bin/pytest").exists()
    assert run("git", "status", "--porcelain", cwd=clone) == ""


def check_make_notebooks(clone):
    shutil.rmtree(clone / "notebooks")
    run("make", "notebooks", cwd=clone)
    for level in LEVELS:
        made, kept = (
            json.loads((root / f"notebooks/{level}.ipynb").read_bytes()) for root in (clone, ROOT)
        )
        assert [cell["source"] for cell in made["cells"]] == [
            cell["source"] for cell in kept["cells"]
        ]


def check_make_bench(clone):
    said = run("make", "bench", "STUDENTS=2", "LEVELS=2-application ps1", cwd=clone)
    rows = ["2-application", "ps1", "bubblewrap", "`release`", "`collect`", "ID3", "CART predict"]
    rows += ["`forget`", "`demo`", "chord", "opening", "`exam`, 3 versions"]
    assert [row for row in rows if f"| {row} |" not in said] == []
    assert "Otter gave the first student 3 points" in said


def commands_in_row(heading):
    """Of the table row of docs/install.md that starts so."""
    [cells] = re.findall(rf"^\| {re.escape(heading)} \|(.*)", MANUAL, re.M)
    return re.findall(r"`([^`]+ [^`]+)`", cells)


def in_a_new_terminal(commands, clone, cwd, **variables):
    script = " && ".join(commands).replace("URL", shlex.quote(clone.as_uri()))
    return run("bash", "--login", "-c", script, cwd=cwd, env=variables)


def publish(clone, version, more=""):
    path = clone / "autograde/__init__.py"
    line = f"__version__ = {version!r}{more}"
    path.write_text(re.sub(r"__version__ = .*", line, path.read_text()))
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    run("git", *author, "commit", "--all", "--message", version, cwd=clone)


def check_newer_versions(terminal, clone, home, from_git, from_a_copy):
    publish(clone, "98.0")
    assert "version 98.0" in terminal([*from_git, "dtcourse --version"], home)
    publish(clone, "98.0", "; print('a later commit')")
    assert "a later commit" in terminal([*from_git, "dtcourse --help"], home).splitlines()
    publish(clone, "99.0")
    assert "version 99.0" in terminal([*from_a_copy, "dtcourse --version"], clone)


def test_with_pip_from_a_git_url_and_then_newer_versions(clone, home):
    *install, activate = commands_in_row("pip, on a Mac or Linux")
    path = f"export PATH={shlex.quote(str(Path(sys.executable).resolve().parent))}:$PATH"
    in_a_new_terminal([path, *install], clone, home)
    check_demo(home / ".venv/bin", home)

    def terminal(commands, cwd):
        moves = [activate, f"cd {shlex.quote(str(cwd))}"]
        return in_a_new_terminal([*moves, *commands], clone, home)

    rows = map(commands_in_row, ["pip, from `git+URL`", "pip or conda, from a copy"])
    check_newer_versions(terminal, clone, home, *rows)


def test_with_uv_from_a_git_url_and_then_newer_versions(clone, home, tmp_path):
    run(sys.executable, "-m", "pip", "install", "--target", tmp_path / "uv", "uv", cwd=home)
    places = {"HOME": home, "XDG_DATA_HOME": home / "data", "XDG_BIN_HOME": home / "bin"}
    variables = {name: str(place) for name, place in places.items()}
    variables |= {"SHELL": "bash", "UV_PYTHON": sys.executable}

    def terminal(commands, cwd):
        path = f"export PATH={shlex.quote(str(tmp_path / 'uv/bin'))}:$PATH"
        return in_a_new_terminal([path, *commands], clone, cwd, **variables)

    blocks = re.findall(r"```console\n(.*?)```", MANUAL, re.S)
    said = [terminal(block.splitlines(), home) for block in blocks]
    check_pages(home / "demo", LEVELS[:2])
    assert "All is well" in "".join(said)
    python = home / "data/uv/tools/dtcourse/bin/python"
    run(python, "-c", "import seaborn", cwd=home)
    rows = map(commands_in_row, ["uv, from `git+URL`", "uv, from a copy"])
    check_newer_versions(terminal, clone, home, *rows)


PRYING = """
from pathlib import Path
from importlib.util import find_spec
import autograde, pandas
from autograde.publish.upgrade.base import FORMAT_1, SHIPPED
from autograde.model.limits import Limits
from autograde.sandbox import backends, opening
from autograde.sandbox.interface import Setup
assert find_spec("solutions") is None
files = [pandas.__file__, autograde.__file__, str(SHIPPED / "mistakes.py"), str(FORMAT_1)]
steps = [{"run": f"open({file!r}).close()", "keep_going": False} for file in files]
with opening.sandboxes(backends.LOCAL, Setup(Limits())) as [worker]:
    print([[output["ename"] for output in cell] for cell in worker.run([steps], {})[0].saw.values()])
"""


def test_from_the_sdists_wheel_whose_solutions_stay_out_of_reach(clone, home):
    run(sys.executable, "-m", "build", cwd=clone)  # an sdist, and then a wheel from that
    scripts = environment_with(home, *clone.glob("dist/*.whl"))
    check_demo(scripts, home, LEVELS)
    said = run(scripts / "python", "-c", PRYING, cwd=home)
    assert said.strip() == "[[], ['PermissionError'], ['PermissionError'], ['PermissionError']]"


@needs_conda
def test_from_environment_yml(clone, home, tmp_path):
    create, activate = commands_in_row("conda, in a copy of the repository")
    assert f"name: {activate.split()[-1]}\n" in (clone / "environment.yml").read_text()
    run(CONDA, *create.split()[1:], "--yes", "--prefix", tmp_path / "env", cwd=clone)
    shutil.rmtree(clone)
    check_demo(tmp_path / "env/bin", home)


@needs_conda
def test_on_the_newest_python_as_an_ordinary_user(clone, home):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        run(
            CONDA,
            "create",
            "--yes",
            "--prefix",
            f"{folder}/python",
            "--override-channels",
            "--channel",
            "conda-forge",
            "python",
            cwd=home,
        )
        scripts = environment_with(home, clone, python=f"{folder}/python/bin/python")
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        check_demo(scripts, home, LEVELS, env={"HOME": str(home)}, **user)


def test_every_zip_runs_with_just_the_packages_named_for_students(released, home):
    [line] = re.findall(
        r"python -m pip install (jupyterlab.*)", (ROOT / "solutions/start-here.md").read_text()
    )
    assert line in (ROOT / "README.md").read_text()
    scripts = environment_with(home, *line.split())
    for level in LEVELS:
        zipfile.ZipFile(released(level).folder("release", f"{level}.zip")).extractall(home)
        execute = [
            scripts / "python",
            "-m",
            "nbconvert",
            "--execute",
            "--to",
            "markdown",
            "--stdout",
        ]
        assert "Still to do" in run(*execute, f"{level}.ipynb", cwd=home / level)
    assert "JupyterLab" in run(scripts / "python", "-m", "jupyterlab", "--help", cwd=home)
