"""The instructor's side of the course: publishing, collecting, marking and reporting."""

from pathlib import Path

__version__ = "0.2.0"
PACKAGES = Path(__file__).resolve().parents[1]  # site-packages, or the checkout
STUDENT_PACKAGES = ("dtlib", "dtlesson")  # these go into every zip
