"""Runs untrusted code. It knows nothing of notebooks, marks or the course.

The rest of autograde imports only these modules:

    interface   the Backend and Sandbox protocols, and what a sandbox is set up with
    backends    all back ends, in order of preference
    opening     opens the first that can be used here, and that passes its trial
    pool        shares the open sandboxes among threads
    trial       what a sandbox must fail to do before it is trusted
    steps       what goes in
    results     what comes out

Three subpackages make up the local sandbox. They are named for where their code runs:

    trusted/    in the grader's process
    untrusted/  in the warm process and its children, beside student code
    shared/     on both sides

    container/  runs that same local sandbox inside Docker or Podman
"""
