"""Papers and markers' keys as PDF.

    paper = Paper("Midterm", [Question("number-entropy", entry, variant, points=4)], version="A")
    printed = papers_pdf([paper])  # and keys_pdf([paper])
    write_whole(path, printed.pdf)
    say(*printed.notes)

Python turns each paper into plain data, and the Typst files in `templates/` lay that out. No text
of a user's is ever read as Typst code.
"""

from autograde.model.box_labels import box_labels
from autograde.publish.printing.logarithms import LOGARITHMS
from autograde.publish.printing.paper import PageSize, Paper, Question
from autograde.publish.printing.pdfs import Printed, keys_pdf, papers_pdf

__all__ = [
    "LOGARITHMS",
    "PageSize",
    "Paper",
    "Printed",
    "Question",
    "box_labels",
    "keys_pdf",
    "papers_pdf",
]
