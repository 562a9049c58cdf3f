"""What runs a lesson: it shows the exercises and pictures, and checks answers.

Students need not read it. The decision trees are in `dtlib`.
"""
