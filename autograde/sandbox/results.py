"""What a sandbox gives back. Student code can forge what was seen, so it is rebuilt before use."""

from dataclasses import dataclass
from typing import Any

from autograde.sandbox.steps import Cut
from dtlesson.outcomes import STOPPED, UNFINISHED, Outcome, stopped

Output = dict[str, Any]  # one output of a cell, in the notebook format
NOT_RUN = "The cell did not finish."
RAN_OUT = "The notebook's total time of {:g} seconds ran out before this was done."
LONGEST_ERROR_NAME = 60
LONGEST_ERROR_MESSAGE = 200


@dataclass(frozen=True)
class Report:
    """What was seen of one job. It is plain JSON, and steps are named by their index."""

    finished: int  # how many steps ended
    saw: dict[int, Any]  # in any shape: read it with `outputs_in` or `outcomes_in`
    restored: list[str]  # the names that were lent their old meaning, as after `sum = 3`
    cuts: dict[int, list[Cut]]  # a later job that holds these is not stopped there again


def error_output(name: str, message: str) -> Output:
    return {"output_type": "error", "ename": name, "evalue": message}


def was_not_reached(error: str) -> bool:
    """Whether a cell's or a call's error says that the job was given up before it."""
    reasons = (RAN_OUT.partition("{")[0], NOT_RUN)
    return error.removeprefix(f"{STOPPED}: ").startswith(reasons)


def outputs_in(saw: Any) -> list[Output]:
    """A cell's outputs, each rebuilt as a valid one of the notebook format."""
    if not isinstance(saw, list):
        saw = [error_output(STOPPED, NOT_RUN)]
    return [output for item in saw if (output := _valid_output(item))]


def _valid_output(item: Any) -> Output | None:
    match item:
        case {"output_type": "stream", "name": "stdout" | "stderr" as name, "text": list(text)}:
            return {"output_type": "stream", "name": name, "text": "".join(map(str, text))}
        case {"output_type": "error", "ename": str(name), "evalue": str(message)}:
            return error_output(name, message) | {"traceback": [f"{name}: {message}"]}
        case {
            "output_type": "display_data" | "execute_result" as kind,
            "data": dict(data),
            "metadata": dict(metadata),
        }:
            texts = {mime: value for mime, value in data.items() if isinstance(value, str)}
            output: Output = {"output_type": kind, "data": texts, "metadata": metadata}
            if kind == "execute_result":
                output["execution_count"] = None
            return output
    return None


def outcomes_in(saw: Any, cases: int) -> list[Outcome]:
    """One outcome for each case, or fewer if the last says why the function was stopped."""
    items = saw[:cases] if isinstance(saw, list) else []
    outcomes = [outcome for item in items if (outcome := _valid_outcome(item))]
    says_why = bool(outcomes) and outcomes[-1].get("error") == STOPPED
    if len(outcomes) < cases and not says_why:
        outcomes.append(stopped(UNFINISHED))
    return outcomes


def _valid_outcome(item: Any) -> Outcome | None:
    match item:
        case {"value": value}:
            return {"value": value}
        case {"error": str(name), "message": str(message)}:
            error = Outcome(
                error=name[:LONGEST_ERROR_NAME], message=message[:LONGEST_ERROR_MESSAGE]
            )
            if item.get("by_position") is True:
                error["by_position"] = True
            return error | _valid_line(item)
    return None


def _valid_line(item: dict) -> Outcome:
    match item:
        case {"line": int(line), "source": str(source)} if source:
            return Outcome(line=line, source=source)
    return Outcome()
