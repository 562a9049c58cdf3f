"""The local back end in the grader's process: it starts, measures and ends each job."""
