"""Exams on paper: from a list of exercises to frozen numbers, papers and keys."""
