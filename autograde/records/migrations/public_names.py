"""Replacing the internal names that format 1's `solutions/` used with public ones.

The lists say what format 1 had, so they stay as they are whatever becomes of those modules.
"""

import re
from collections import defaultdict
from functools import partial

DTLIB_MODULES = "counts|measures|learners|nested|tree"
DTLIB_NAMES = """
    Tree best_attribute best_threshold entropy entropy_of_counts gain_of_counts gain_ratio
    gain_ratio_of_counts gini gini_of_counts grow id3 information_gain mean_information_of_counts
    parent_of predict self_information smallest_tree split_counts split_info split_info_of_counts
"""
EXERCISE_MODULES = r"dtlesson\.(?:reading|values|verdicts)|autograde\.exercises\.\w+"
EXERCISE_NAMES = """
    AnyOf Between Choice Draw Exercise Function Inputs Mistake Number Question Right Step TOLERANCE
    Tree Verdict Written Wrong gains_on is_test judge_tree parameters same
"""
BANS = {  # in `ready_made`: the public name whose ban covers each of these
    "dtlib.counts.bits": "dtlib.entropy_of_counts",
    "dtlib.counts.mean_bits": "dtlib.mean_information_of_counts",
    "dtlib.grower.grow_root": "dtlib.grow",
    "dtlib.scores.score": "dtlib.grow",
    "dtlib.tallies.weigh": "dtlib.grow",
    "dtlib.routing.route": "dtlib.predict",
}
DEFINITIONS = {  # of what has no public name: the function that it calls, its argument, its result
    "bits": ("entropy_of_counts", "counts", "entropy_of_counts(counts) if any(counts) else 0.0"),
    "mean_bits": ("mean_information_of_counts", "children", "mean_information_of_counts(children)"),
}

INTERNAL = rf"dtlib\.(?:{DTLIB_MODULES}|grower|scores|tallies|routing)\b|{EXERCISE_MODULES}"
FROM_IMPORT = (
    rf"(?m)^(?P<indent>[ \t]*)from +(?P<module>dtlib\.(?:{DTLIB_MODULES})|{EXERCISE_MODULES})"
    r" +import +(?P<names>\((?:#.*|[^()#])*\)|\w[\w, ]*?)(?P<comment>[ \t]*#.*?)?[ \t]*(?=\r?$)"
)


def with_public_names(data: bytes, students_run_it: bool) -> bytes:
    if not any(start in data for start in (b"dtlib.", b"dtlesson.", b"autograde.exercises.")):
        return data  # every command asks, so most files are passed over quickly
    text = data.decode(errors="surrogateescape")
    if not re.search(INTERNAL, text):
        return data
    newline = "\r\n" if "\r\n" in text else "\n"
    text = re.sub(FROM_IMPORT, partial(_import, newline, students_run_it), text)
    return _dotted_names(text).encode(errors="surrogateescape")


def _dotted_names(text: str) -> str:
    """In `ready_made` strings, and in code such as `dtlib.counts.gini_of_counts(...)`."""
    public = "|".join(DTLIB_NAMES.split())
    text = re.sub(rf"\bdtlib\.(?:{DTLIB_MODULES})\.(?=(?:{public})\b)", "dtlib.", text)
    for old, new in BANS.items():
        text = re.sub(rf"""(?<=["']){re.escape(old)}(?=["'])""", new, text)
    text = re.sub(r"""("dtlib\.\w+")(?:,\s*\1)+""", r"\1", text)  # several bans became one
    for module in DTLIB_MODULES.split("|"):
        if f"dtlib.{module}." not in text:
            text = re.sub(rf"(?m)^([ \t]*import dtlib)\.{module}(?=\r?$)", r"\1", text)
    return text


def _import(newline: str, students_run_it: bool, statement: re.Match[str]) -> str:
    """One `from ... import`, as an import from each name's public home."""
    module = statement["module"]
    imports = defaultdict[str, list[str]](list)
    definitions = []
    for item in _items(statement["names"]):
        name, _, alias = item.partition(" as ")
        if module == "dtlib.counts" and name in DEFINITIONS:
            called, argument, result = DEFINITIONS[name]
            imports["dtlib"].append(called)
            definitions += ["", f"def {alias or name}({argument}):", f"    return {result}", ""]
        else:
            imports[_home(module, name, students_run_it)].append(item)
    if imports.keys() <= {module}:
        return statement[0]
    lines = [f"from {home} import {', '.join(dict.fromkeys(imports[home]))}" for home in imports]
    lines[0] += statement["comment"] or ""
    comments = re.findall(r"#[^\r\n]*", statement["names"])
    indent = statement["indent"]
    return newline.join((indent + line).rstrip() for line in [*comments, *lines, *definitions])


def _items(names: str) -> list[str]:
    """Such as `["bits", "parent_of as parent"]`."""
    listed = re.sub(r"#.*|[()]", "", names).split(",")
    return [" ".join(item.split()) for item in listed if item.strip()]


def _home(module: str, name: str, students_run_it: bool) -> str:
    if module.startswith("dtlib."):
        return "dtlib" if name in DTLIB_NAMES.split() else module
    if name in EXERCISE_NAMES.split() and not students_run_it:  # students have no autograde
        return "autograde.exercises"
    return module
