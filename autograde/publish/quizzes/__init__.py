"""Quizzes that an LMS imports. `pools.py` chooses the questions, and each LMS has a writer."""
