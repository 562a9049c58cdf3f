"""Which slow modules the warm process should import once, when a job that needs them comes by."""

import re
import sys
from functools import lru_cache

from autograde.sandbox.steps import Job, source_of

BY_SIGN = {
    r"\bmatplotlib\b|\.plot\b|\.draw\(": ["matplotlib.pyplot"],
    r"\bdtlesson import .{0,200}\b(figures|play)\b": ["dtlesson.figures", "dtlesson.play"],
    r"\bnbformat\b|%run .{0,200}\.ipynb": ["nbformat"],
    r"\bseaborn\b": ["seaborn"],
    r"\bsympy\b": ["sympy"],
    r"\bscipy\b": ["scipy.stats"],
    r"\bsklearn\b": ["sklearn.tree", "sklearn.metrics", "sklearn.model_selection"],
}
IMPORTED = re.compile(r"(?:^|;)[ \t]*(?:import|from) +(\w+)", re.MULTILINE)
WITHOUT_PANDAS = {*sys.stdlib_module_names, "IPython", "nose", "numpy", "pytest"}


def slow_imports(job: Job) -> list[str]:
    modules = [module for step in job for module in _needed_by(source_of(step))]
    if any("kernel" in step for step in job):
        modules.append("asyncio")  # a kernel runs each cell in an event loop
    return list(dict.fromkeys(modules))


@lru_cache(maxsize=1024)  # most cells are the same in every notebook
def _needed_by(code: str) -> list[str]:
    signs = [sign for sign in BY_SIGN if re.search(sign, code)]
    modules = [module for sign in signs for module in BY_SIGN[sign]]
    if "pandas" in code or not WITHOUT_PANDAS.issuperset(IMPORTED.findall(code)):
        modules.append("pandas")
    return modules
