"""What a cell prints, shows and raises, in the notebook's format."""

import base64
import json
import os
import tempfile
from typing import Any

from autograde.sandbox.results import Output, error_output

DROPPED = "\n[further output dropped]\n"
LONGEST_MESSAGE = 1000
LONGEST_LATE_RESULT = 200  # of a cell's result, once the room is used up
PIECE_COST = 20  # what one more piece of text adds to the events file


class Outputs:
    """One cell's outputs. What passes the limit is dropped, unless it decides a test's score."""

    def __init__(self, room: int) -> None:
        self.room = room  # in characters
        self.items: list[Output] = []
        self.clear_before_next = False

    def write(self, stream: str, text: str) -> None:
        if not text:
            return
        if self.room >= 0:
            self._pieces(stream).append(text[: self.room])
            self.room -= len(text) + PIECE_COST
            if self.room < 0:
                self._pieces(stream).append(DROPPED)
        elif stream == "stderr" and not any(item.get("name") == stream for item in self.items):
            self._pieces(stream).append(DROPPED)  # any standard error fails a test

    def show(self, kind: str, data: dict, metadata: dict | None) -> None:
        text = json.dumps({"data": data, "metadata": metadata or {}}, default=_encoded)
        self.room -= len(text)
        if self.room >= 0:
            self._add({"output_type": kind, **json.loads(text)})
        elif kind == "execute_result":  # a test's result is its partial credit
            short = {"text/plain": data.get("text/plain", "")[:LONGEST_LATE_RESULT]}
            self._add({"output_type": kind, "data": short, "metadata": {}})

    def fail(self, name: str, message: str) -> Output:
        # No traceback: it would quote hidden tests.
        return self._add(error_output(name, message[:LONGEST_MESSAGE]))

    def withdraw(self, output: Output | None) -> None:
        self.items = [item for item in self.items if item is not output]

    def clear(self, wait: bool) -> None:
        self.clear_before_next = wait
        if not wait:
            self.items = []

    def _pieces(self, stream: str) -> list[str]:
        if self.clear_before_next or not self.items or self.items[-1].get("name") != stream:
            self._add({"output_type": "stream", "name": stream, "text": []})
        return self.items[-1]["text"]

    def _add(self, output: Output) -> Output:
        if self.clear_before_next:
            self.clear(wait=False)
        self.items.append(output)
        return output


class Tap:
    """Collects what subprocesses and C code write straight to a file descriptor."""

    def __init__(self, stream: str, descriptor: int) -> None:
        self.stream = stream
        # A file, unlike a pipe, never blocks its writer, so no thread has to read it.
        self.file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (it lasts as the process does)
        os.dup2(self.file.fileno(), descriptor)

    def drain(self, outputs: Outputs) -> None:
        if not os.fstat(self.file.fileno()).st_size:
            return
        self.file.seek(0)
        written = self.file.read(max(outputs.room, 0) + 1)
        self.file.seek(0)
        self.file.truncate()
        outputs.write(self.stream, written.decode(errors="replace"))


def _encoded(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
