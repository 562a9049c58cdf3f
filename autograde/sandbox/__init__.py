"""Runs untrusted code. It knows nothing of notebooks, marks or the course.

The rest of autograde imports only these four modules:

    interface   the Sandbox protocol, and what a sandbox is set up with
    backends    opens the back end that can be used here
    steps       what goes in
    results     what comes out

The subpackages make up the local back end. They are named for where their code runs:

    trusted/    in the grader's process
    untrusted/  in the warm process and its children, beside student code
    shared/     on both sides
"""
