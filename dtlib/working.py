"""Step-by-step working, as Markdown with LaTeX: one short paragraph a step, three decimals.

Every number is rounded from its exact value, so a sum may look off by one in the last place.
"""

import re
from collections.abc import Iterable
from math import e
from typing import Any

from . import counts as exact
from .checks import Children, Counts, as_children, as_counts
from .formulas import parent_of, shares, sizes


def entropy(counts: Counts, base: float = 2) -> str:
    """From a node's counts to its entropy."""
    return entropy_steps("H", as_counts(counts), base)


def gini(counts: Counts) -> str:
    """From a node's counts to its Gini impurity."""
    counts = as_counts(counts)
    squares = " - ".join(rf"\left({share(n, counts)}\right)^2" for n in counts if n)
    numbers = " - ".join(f"{p**2:.3f}" for p in shares(counts))
    result = exact.gini_of_counts(counts)
    return steps(rf"$\text{{Gini}} = 1 - {squares}$", f"$= 1 - {numbers} = {result:.3f}$")


def gain(children: Children, names: Iterable[Any] | None = None, base: float = 2) -> str:
    """The parent's entropy, each child's, their weighted mean, and the difference."""
    names = branch_names(children, names)
    children = as_children(children)
    parent = parent_of(children)
    before = exact.entropy_of_counts(parent, base)
    after = exact.mean_information_of_counts(children, base)
    lines = [node_step("Parent", parent, before, base)]
    terms = []
    for name, child in zip(names, children, strict=True):
        if any(child):
            child_entropy = exact.entropy_of_counts(child, base)
            lines.append(node_step(name, child, child_entropy, base))
            terms.append(rf"{share(sum(child), parent)} \times {child_entropy:.3f}")
    return steps(
        *lines,
        f"Mean information: ${' + '.join(terms)} = {after:.3f}$",
        f"Gain: ${before:.3f} - {after:.3f} = {exact.gain_of_counts(children, base):.3f}$",
    )


def split_info(children: Children) -> str:
    """The entropy of the branch sizes."""
    counts = sizes(as_children(children))
    return steps(f"Branch sizes: {listed(counts)}", entropy_steps(r"\text{Split info}", counts, 2))


def gain_ratio(children: Children, names: Iterable[Any] | None = None) -> str:
    """The gain, the split info, and their ratio."""
    top = exact.gain_of_counts(children)
    bottom = exact.split_info_of_counts(children)
    fraction = rf"\frac{{{top:.3f}}}{{{bottom:.3f}}}"
    if bottom:
        last = f"Gain ratio: ${fraction} = {top / bottom:.3f}$"
    else:
        last = f"Gain ratio: ${fraction}$ is undefined: all rows take one branch."
    return steps(gain(children, names), split_info(children), last)


def entropy_steps(symbol: str, counts: list[float], base: float) -> str:
    result = f"{exact.entropy_of_counts(counts, base):.3f}"
    terms = [f"{p * exact.self_information(p, base):.3f}" for p in shares(counts)]
    if len(terms) > 1:
        result = f"{' + '.join(terms)} = {result}"
    return steps(f"${symbol} = {formula(counts, base)}$", f"$= {result}$")


def node_step(name: str, counts: list[float], result: float, base: float) -> str:
    return f"{name} ({listed(counts)}): $H = {formula(counts, base)} = {result:.3f}$"


def formula(counts: list[float], base: float) -> str:
    log = r"\ln" if base == e else rf"\log_{{{base:g}}}"
    return " ".join(f"- {share(n, counts)} {log} {share(n, counts)}" for n in counts if n)


def branch_names(children: Any, names: Iterable[Any] | None) -> list[str]:
    """The given names, or the index of a table of counts, or Branch 1, Branch 2, ..."""
    if names is None:
        numbered = [f"Branch {i + 1}" for i in range(len(children))]
        names = children.index if hasattr(children, "columns") else numbered
    names = [escaped(str(name)) for name in names]
    if len(names) != len(children):
        raise ValueError(f"Give one name a branch: got {len(names)} for {len(children)}.")
    return names


def escaped(text: str) -> str:
    """Put a backslash before each character that Markdown or LaTeX would act on."""
    return re.sub(r"[\\$*_`<\[]", r"\\\g<0>", text)


def share(count: float, counts: list[float]) -> str:
    return rf"\frac{{{count:.10g}}}{{{sum(counts):.10g}}}"


def listed(counts: list[float]) -> str:
    return ", ".join(f"{count:.10g}" for count in counts)


def steps(*lines: str) -> str:
    return "\n\n".join(lines)
