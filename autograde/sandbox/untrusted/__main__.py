"""The program that `trusted.launch` starts. Its argument is a file that holds a WarmSetup."""

import gc
import sys

if __name__ == "__main__":
    gc.disable()  # collecting while pandas and IPython load takes time and frees little

    from autograde.sandbox.untrusted.forkserver import main

    main(sys.argv[1])
