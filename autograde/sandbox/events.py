"""Reading what a probe reports. Student code can write there too, so nothing is taken on trust."""

import json
from dataclasses import dataclass, field
from typing import IO, Any

MOST_BYTES = 64 * 2**20
CANNOT_FORK = "fork failed: "  # the warm process's last words, in its log
FLOODED = "It produced far too much output."
OUT_OF_MEMORY = "It ran out of memory."
TOO_MANY_FILES = "It wrote too much to files."
FAULTS = {"memory": OUT_OF_MEMORY, "files": TOO_MANY_FILES}  # all that a probe may claim
NOT_RUN = "The cell did not finish."


@dataclass
class Events:
    steps: int
    step: int = -1  # the latest begun; it never goes back, so no step gets its time twice
    place: int = 0
    fault: str | None = None
    saw: dict[int, Any] = field(default_factory=dict)
    restored: set[str] = field(default_factory=set)
    _unfinished: bytes = b""

    def catch_up(self, file: IO[bytes]) -> None:
        *lines, self._unfinished = (self._unfinished + file.read(MOST_BYTES)).split(b"\n")
        if file.tell() >= MOST_BYTES or len(lines) > 200_000:
            self.fault, lines = FLOODED, lines[:200_000]
        for line in filter(None, lines):
            try:
                self._take(json.loads(line))
            except (ValueError, RecursionError):
                continue

    def _take(self, event: Any) -> None:
        match event:
            case [int(step), "at", int(place)] if self.step <= step <= self.steps:
                self.step, self.place = step, place
            case [self.step, "saw", value]:
                self.saw[self.step] = value
            case [self.step, "fault", str(limit)] if limit in FAULTS:
                self.fault = FAULTS[limit]
            case [self.step, "restored", [*names]]:
                self.restored |= {str(name)[:40] for name in names[:10]}


def outputs_in(saw: Any) -> list[dict[str, Any]]:
    """A cell's outputs, each rebuilt as a valid one of the notebook format."""
    if not isinstance(saw, list):
        saw = [{"output_type": "error", "ename": "Stopped", "evalue": NOT_RUN}]
    return list(filter(None, map(_output, saw)))


def _output(item: Any) -> dict[str, Any] | None:
    match item:
        case {"output_type": "stream", "name": "stdout" | "stderr" as name, "text": list(text)}:
            return {"output_type": "stream", "name": name, "text": "".join(map(str, text))}
        case {"output_type": "error", "ename": str(name), "evalue": str(text)}:
            return {
                "output_type": "error",
                "ename": name,
                "evalue": text,
                "traceback": [f"{name}: {text}"],
            }
        case {
            "output_type": "display_data" | "execute_result" as kind,
            "data": dict(data),
            "metadata": dict(metadata),
        }:
            data = {mime: value for mime, value in data.items() if isinstance(value, str)}
            count = {"execution_count": None} if kind == "execute_result" else {}
            return {"output_type": kind, "data": data, "metadata": metadata, **count}
    return None


def outcomes_in(saw: Any, cases: int) -> list[dict[str, Any]]:
    """One outcome a case, or fewer if the last says why the function was stopped."""
    outcomes: list[dict[str, Any]] = []
    for item in saw[:cases] if isinstance(saw, list) else []:
        match item:
            case {"value": value}:
                outcomes.append({"value": value})
            case {"error": str(name), "message": str(text)}:
                outcomes.append({"error": name[:60], "message": text[:200]})
    if len(outcomes) < cases and not (outcomes and outcomes[-1].get("error") == "Stopped"):
        outcomes.append({"error": "Stopped", "message": "It did not finish."})
    return outcomes
