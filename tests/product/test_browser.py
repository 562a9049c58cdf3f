"""A student in real JupyterLab, and a marker in real formgrader."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from autograde.publish.notebook import variant_for
from autograde.records import bank, gradebook
from autograde.simulation import Simulator

pytestmark = pytest.mark.slow
expect.set_options(timeout=90_000)
LEVEL, TOKEN = "4-synthesis", "for-the-test"


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1300, "height": 1000})
        page.set_default_timeout(90_000)
        yield page
        browser.close()


@contextlib.contextmanager
def jupyterlab(folder, home):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    settings = home / "lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"windowingMode": "none"}')  # so that every cell is in the page
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--port={port}", f"--IdentityProvider.token={TOKEN}", "--LabApp.news_url=None"]
    command += [
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    address, environment = (
        f"http://127.0.0.1:{port}",
        os.environ | {"JUPYTER_CONFIG_DIR": str(home), "PATH": path},
    )
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            for _ in range(600):
                with contextlib.suppress(OSError), urllib.request.urlopen(f"{address}/api"):
                    break
                time.sleep(0.1)
            yield address
        finally:
            server.terminate()


def type_and_run(page, cell, code):
    cell.locator(".cm-content").fill(code)
    page.keyboard.press("Control+Enter")


def test_a_student_enters_an_id_practises_and_moves_a_slider(released, page, tmp_path):
    course = released(LEVEL)
    zipfile.ZipFile(course.folder("release", f"{LEVEL}.zip")).extractall(tmp_path)
    keys = bank.load(course, LEVEL)
    name, entry = next(
        item
        for item in keys["exercises"].items()
        if item[1]["kind"] == "choice" and item[1]["points"]
    )
    with jupyterlab(tmp_path / LEVEL, tmp_path / "home") as address:
        page.goto(f"{address}/lab/tree/{LEVEL}.ipynb?token={TOKEN}")
        expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
        cells = page.locator(".jp-CodeCell")
        cells.first.locator(".cm-content").fill('STUDENT_ID = "s01"')
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
        expect(cells.last.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

        question = cells.filter(has_text=f'lesson.ask("{name}")').locator(".jp-OutputArea li")
        expect(question).to_have_count(len(variant_for(keys, name, "s01")["steps"][0]["options"]))

        practice = cells.filter(has_text="lesson.practice(").filter(has_text=f'"{name}"')
        [step] = entry["practice"][0]["steps"]
        wrong = step["mistakes"][0]
        type_and_run(page, practice, f'lesson.practice("{name}", answer="{wrong["value"]}")')
        expect(practice.locator(".jp-OutputArea")).to_contain_text(
            wrong["name"].replace("-", " ").capitalize()
        )
        type_and_run(page, practice, f'lesson.practice("{name}", answer="{step["value"]}")')
        expect(practice.locator(".jp-OutputArea")).to_contain_text("✅")

        widget = cells.filter(has_text="play.chord(")
        picture = widget.locator("img.widget-image")
        before = picture.screenshot()
        source = picture.get_attribute("src")
        widget.get_by_role("slider").first.focus()
        page.keyboard.press("PageUp")
        expect(picture).not_to_have_attribute("src", source)
        assert picture.screenshot() != before


def test_a_written_answer_is_marked_in_formgrader(make_course, graded, page, tmp_path):
    course = make_course(LEVEL)
    simulator = Simulator(course, LEVEL)
    simulator.hand_in("s01", simulator.notebook("s01"))
    name = next(
        name for name, mark in graded(course, LEVEL)["s01"]["exercises"].items() if mark["pending"]
    )
    with jupyterlab(course.root, tmp_path / "home") as address:
        page.goto(f"{address}/lab?token={TOKEN}")  # which logs in
        page.goto(f"{address}/formgrader/gradebook/{LEVEL}/{LEVEL}")
        page.goto(address + page.get_by_role("link", name="Submission #1").get_attribute("href"))
        expect(page.locator(f"#{name}")).to_have_class(re.compile("needs_manual_grade"))
        for field, text in [(f"#{name}", "1.5"), (f"#{name}-comment", "Nearly there.")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.keyboard.press("Tab")
    mark = graded(course, LEVEL)["s01"]["exercises"][name]
    assert (mark["score"], mark["pending"]) == (1.5, False)
    assert gradebook.results(course, LEVEL)[0].marks[name].comment == "Nearly there."
