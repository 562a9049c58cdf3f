"""A step of stock nbgrader's Generate Feedback, which a course's `nbgrader_config.py` names."""

from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor


class ClearTracebacks(NbGraderPreprocessor):
    """A failed test's traceback quotes its hidden lines, and so may its message."""

    def preprocess_cell(self, cell: Any, resources: Any, cell_index: int) -> tuple[Any, Any]:
        if cell.metadata.get("nbgrader", {}).get("grade"):
            for output in cell.get("outputs", []):
                if output.output_type == "error":
                    output.update(evalue="", traceback=[output.ename])
        return cell, resources
