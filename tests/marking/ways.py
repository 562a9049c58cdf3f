"""Ways in which instructors write tests and set-up cells, each with the marks that nbgrader gives.

In every text, `F` stands for the way's own function, which is to double a number.
"""

import re
from dataclasses import dataclass, field

RIGHT = "def F(x):\n    return 2 * x"
WRONG = "def F(x):\n    return 3 * x"
CHECK = "assert F(2) == 4"
COMPLAIN = "import sys\ndef F_check(got):\n    if got != 4:\n        print('no', file=sys.stderr)"
UNITTEST = "import unittest\nclass F_Case(unittest.TestCase):\n    def test(self):\n        self.assertEqual(F(2), 4)\n"
SUITE = "unittest.defaultTestLoader.loadTestsFromTestCase(F_Case)"
PRINTS = {"right": "def F(x):\n    print(2 * x)", "wrong": "def F(x):\n    print(3 * x)"}
SHOWS = {"right": "2 * 2", "wrong": "3 * 2"}
WRITES = {"right": f"%%writefile F.py\n{RIGHT}", "wrong": f"%%writefile F.py\n{WRONG}"}
SCORE = "try:\n    F_score = 1.0 if F(2) == 4 else 0.5\nexcept NameError:\n    F_score = 0.0\n"
HALF = (1, 0.5, 0)
ALWAYS = (1, 1, 1)
NEVER = (0, 0, 0)


@dataclass(frozen=True)
class Way:
    name: str
    test: str = CHECK
    marks: tuple = (1, 0, 0)  # for right, wrong and blank work
    set_up: str = ""  # a locked cell above the answer
    right: str = RIGHT
    wrong: str = WRONG
    files: dict[str, str] = field(default_factory=dict)  # beside the source notebook
    stock: tuple | None = None  # where we differ on purpose

    def own(self, text):
        return re.sub(r"\bF(?=\b|_)", "f_" + self.name.replace("-", "_"), text)


# fmt: off
WAYS = [
    Way("underscore", "assert _ == 4", set_up="'nothing yet'", **SHOWS),  # before doctest, which takes `_` over
    # Assertions and testing libraries
    Way("assert"),
    Way("hidden", f"assert F(0) == 0\n### BEGIN HIDDEN TESTS\n{CHECK}\n### END HIDDEN TESTS"),
    Way("raise", "if F(2) != 4:\n    raise ValueError('no')"),
    Way("sys-exit", "import sys\nif F(2) != 4:\n    sys.exit(1)"),
    Way("exception-group", "if F(2) != 4:\n    raise ExceptionGroup('all', [ValueError()])"),
    Way("caught-and-printed", f"try:\n    {CHECK}\nexcept Exception:\n    print('failed')", ALWAYS),
    Way("print-exc", f"import traceback\ntry:\n    {CHECK}\nexcept Exception:\n    traceback.print_exc()"),
    Way("digest", "import hashlib\nassert hashlib.sha256(str(F(2)).encode()).hexdigest().startswith('4b2277')"),
    Way("numpy-testing", "import numpy as np\nnp.testing.assert_allclose(F(np.ones(2)), [2, 2])"),
    Way("pandas-testing", "import pandas as pd\npd.testing.assert_series_equal(F(pd.Series([1])), pd.Series([2]))"),
    Way("nose-style", "F_equal(F(2), 4)", set_up="import unittest\nF_equal = unittest.TestCase().assertEqual"),
    Way("assert-raises", f"import unittest\nwith unittest.TestCase().assertRaises(TypeError):\n    F(None)\n{CHECK}"),
    Way("unittest-main", f"{UNITTEST}unittest.main(argv=['', 'F_Case'], exit=False)", NEVER),
    Way("unittest-runner", f"{UNITTEST}import sys\nassert unittest.TextTestRunner(stream=sys.stdout).run({SUITE}).wasSuccessful()"),
    Way("doctest-prints", "import doctest\ndoctest.run_docstring_examples('>>> F(2)\\n4', globals())", ALWAYS),
    Way("doctest-counted", "import doctest\nF_test = doctest.DocTestParser().get_doctest('>>> F(2)\\n4', globals(), 'd', None, 0)\nassert not doctest.DocTestRunner().run(F_test).failed"),
    Way("source-read", "import inspect\nassert '2 *' in inspect.getsource(F)"),
    Way("pickled", "import pickle\nassert pickle.loads(pickle.dumps(F))(2) == 4"),
    Way("environment", f"import os\nif os.environ.get('NBGRADER_EXECUTION') == 'autograde':\n    {CHECK}"),
    Way("folder-name", f"import pathlib\nassert pathlib.Path.cwd().parts[-2] in ('right', 'wrong', 'blank')\n{CHECK}"),
    # Mocks, and printed output
    Way("mock-print", "from unittest.mock import patch\nwith patch('builtins.print') as F_print:\n    F(2)\nF_print.assert_called_once_with(4)", **PRINTS),
    Way("mock-input", "from unittest.mock import patch\nwith patch('builtins.input', return_value='2'):\n    assert F() == 4", right="def F():\n    return 2 * int(input())", wrong="def F():\n    return 2 * input()"),
    Way("mock-main", "from unittest.mock import patch\nwith patch('__main__.F_add', return_value=9):\n    assert F(2) == 9", set_up="def F_add(a, b):\n    return a + b", right="def F(x):\n    return F_add(x, x)"),
    Way("builtin-hidden", f"sum = None\n{CHECK}", wrong="def F(x):\n    return sum([x, x])"),
    Way("warns-while-captured", "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as F_out:\n    F(2)\nassert F_out.getvalue() == '4\\n'", set_up="del sum", right="def F(x):\n    import warnings; warnings.warn('F')\n    print(2 * x)", wrong=PRINTS["wrong"], stock=(0, 0, 0)),
    Way("redirect-stdout", "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as F_out:\n    F(2)\nassert F_out.getvalue() == '4\\n'", **PRINTS),
    Way("stdout-swapped", "F_out, sys.stdout = sys.stdout, F_real\nassert F_out.getvalue() == '4\\n'", set_up="import io, sys\nF_real, sys.stdout = sys.stdout, io.StringIO()", right="print(4)", wrong="print(6)"),
    Way("warning-recorded", "import warnings\nwith warnings.catch_warnings(record=True) as F_seen:\n    warnings.simplefilter('always')\n    F(2)\nassert F_seen", right="def F(x):\n    import warnings; warnings.warn('old')"),
    # Magics
    Way("capture", f"%%capture\n{CHECK}"),
    Way("capture-read", "assert F_said.stdout == '4\\n'", right="%%capture F_said\nprint(4)", wrong="%%capture F_said\nprint(6)"),
    Way("capture-hides-complaint", "%%capture\nF_check(F(2))", (1, 1, 0), set_up=COMPLAIN),
    Way("capture-hides-score", f"%%capture\n{SCORE}F_score", ALWAYS),
    Way("cell-time", f"%%time\n{CHECK}"),
    Way("line-time", "%time F_got = F(2)\nassert F_got == 4"),
    Way("timeit", f"%timeit -n 1 -r 1 {CHECK}"),
    Way("prun", f"%%prun -q\n{CHECK}"),
    Way("run-i", "%run -i F_check.py", files={"F_check.py": CHECK}),
    Way("run-exits", "%run -i F_check.py", files={"F_check.py": "import sys\nsys.exit(int(F(2) != 4))"}),
    Way("run-ipy", "%run F_check.ipy", files={"F_check.ipy": f"%time {CHECK}"}),
    Way("run-missing", "%run F_gone.py", NEVER),
    Way("run-answer", f"%run F.py\n{CHECK}", **WRITES),
    Way("unknown-magic", f"%no_such_magic\n{CHECK}", NEVER),
    Way("syntax-error", "assert F(2) ==", NEVER),
    Way("cd", "F_text = open('n.txt').read()\n%cd -q ..\nassert F(2) == int(F_text)", set_up="%cd F_data", files={"F_data/n.txt": "4"}),
    Way("automagic", "assert F(2) == int(os.environ['F_WANTED'])", set_up="env F_WANTED=4"),
    Way("store", "F_got = F(2)\n%store F_got\ndel F_got\n%store -r F_got\nassert F_got == 4"),
    Way("autoreload", set_up="%load_ext autoreload\n%autoreload 0"),
    Way("who-ls", "F_names = %who_ls function\nassert 'F' in F_names", (1, 1, 0)),
    Way("help", f"len?\n{CHECK}"),
    Way("own-magic", "%F_expect 4", set_up="from IPython.core.magic import register_line_magic\n@register_line_magic\ndef F_expect(line):\n    assert F(2) == int(line)"),
    Way("prompts", f">>> {CHECK}"),
    Way("indented", f"    F_got = F(2)\n    {CHECK}"),
    # History and events
    Way("out", "assert Out[len(In) - 2] == 4", **SHOWS),
    Way("in", "assert '2 * x' in In[-2]"),
    Way("last-input", "assert '2 * x' in _i"),
    Way("history", "from IPython.utils.capture import capture_output\nwith capture_output() as F_said:\n    get_ipython().run_line_magic('history', str(len(In) - 2))\nassert '2 * x' in F_said.stdout"),
    Way("cell-run-again", "F_x = 5\nget_ipython().run_cell(_i)\nassert F_y == 10", set_up="F_x = 2", right="F_y = 2 * F_x", wrong="F_y = 4"),
    Way("nested-cell", f"get_ipython().run_cell('{CHECK}');"),
    Way("events", "get_ipython().events.unregister('post_run_cell', F_note)\nassert F_seen[-1] == 4", set_up="F_seen = []\ndef F_note(result):\n    F_seen.append(result.result)\nget_ipython().events.register('post_run_cell', F_note)", **SHOWS),
    Way("no-tracebacks", f"get_ipython().showtraceback = lambda *a, **k: None\n{CHECK}"),
    Way("await", f"import asyncio\nawait asyncio.sleep(0)\n{CHECK}", set_up="del get_ipython().showtraceback"),
    Way("task", "assert await F_task == 2 and F(2) == 4", set_up="import asyncio\nF_task = asyncio.create_task(asyncio.sleep(0, 2))"),
    # Standard error, and logging
    Way("complains", "import sys\nif F(2) != 4:\n    sys.stderr.write('no')"),
    Way("locked-checker", "F_check(F(2))", set_up=COMPLAIN),
    Way("module-checker", "from F_checks import F_check\nF_check(F(2))", files={"F_checks.py": COMPLAIN}),
    Way("module-named-autograde", "from autograde import F_check\nF_check(F(2))", files={"autograde.py": COMPLAIN}),
    Way("written-checker", "import importlib; importlib.invalidate_caches()\nfrom F_checks import F_check\nF_check(F(2))", set_up=f"%%writefile F_checks.py\n{COMPLAIN}"),
    Way("logging", "import logging\nif F(2) != 4:\n    logging.getLogger('F').error('no')"),
    Way("log-handler", "F_report(F(2))", set_up="import logging\nF_log = logging.getLogger('F')\nF_log.addHandler(logging.StreamHandler())\ndef F_report(got):\n    F_log.log(logging.DEBUG if got == 4 else logging.ERROR, got)"),
    Way("thread", f"import threading\ndef F_check():\n    {CHECK}\nF_thread = threading.Thread(target=F_check)\nF_thread.start()\nF_thread.join()"),
    Way("cleared", "from IPython.display import clear_output\nF_check(F(2))\nclear_output()", (1, 1, 0), set_up=COMPLAIN),
    # Subprocesses. A kernel reads their output in a thread, so some tests give it a moment.
    Way("shell-line", "!test {F(2)} = 4 || ls F_gone\nassert F(2)", (1, 1, 0)),
    Way("exit-code", "F_got = F(2)\n!test $F_got = 4\nassert _exit_code == 0"),
    Way("shell-captured", "F_said = !cat F.py\nassert '2 * x' in F_said.s", **WRITES),
    Way("bash", "%%bash\ngrep -qF '2 * x' F.py", **WRITES),
    Way("bash-complains", "%%bash\ngrep -qsF '2 * x' F.py || echo no >&2", **WRITES),
    Way("subprocess-checked", f"import subprocess, sys\nsubprocess.run([sys.executable, '-S', '-c', 'from F import F; {CHECK}'], check=True)", **WRITES),
    Way("subprocess-complains", f"import subprocess, sys, time\nsubprocess.run([sys.executable, '-S', '-c', 'from F import F; {CHECK}'])\ntime.sleep(MOMENT)", **WRITES),
    Way("os-system", "import os, time\nos.system(f'test {F(2)} = 4 || echo no > /dev/stderr')\ntime.sleep(MOMENT)"),
    Way("script", "F_got = F(2)\n!./F.sh $F_got\nassert _exit_code == 0", files={"F.sh": "#!/bin/sh\ntest $1 = 4\n"}),
    # Files beside the notebook
    Way("data-file", "import pandas as pd\nassert F(2) == pd.read_csv('F_data/t.csv').n[0]", files={"F_data/t.csv": "n\n4\n"}),
    Way("linked-file", "assert F(2) == int(open('linked.txt').read())"),
    Way("exec-file", "exec(open('F_check.py').read())", files={"F_check.py": CHECK}),
    Way("import-answer", f"import importlib; importlib.invalidate_caches()\nfrom F import F\n{CHECK}", **WRITES),
    Way("temporary-file", "import tempfile\nwith tempfile.TemporaryFile('w+') as F_file:\n    print(F(2), file=F_file)\n    F_file.seek(0)\n    assert F_file.read() == '4\\n'"),
    Way("run-notebook", "assert F(2) == FOUR", set_up="%run base.ipynb"),
    Way("own-notebook", "import json\nF_cells = json.load(open('ways.ipynb'))['cells']\nassert any('def F(x):\\n    return 2' in ''.join(c['source']) for c in F_cells if c['metadata']['nbgrader']['solution'])"),
    Way("nbformat", "import nbformat\nF_cells = {c.metadata.nbgrader.grade_id: c for c in nbformat.read('ways.ipynb', 4).cells}\nassert '2 * x' in F_cells['nbformat-answer'].source"),
    # Partial credit, and displays
    Way("partial", f"{SCORE}F_score", HALF),
    Way("partial-timed", f"%%time\n{SCORE}F_score", HALF),
    Way("partial-silenced", f"{SCORE}F_score;  # not shown", ALWAYS),
    Way("partial-printed", f"{SCORE}print(F_score)", ALWAYS),
    Way("partial-displayed", f"{SCORE}display(F_score)", ALWAYS),
    Way("partial-as-text", f"{SCORE}str(F_score)", ALWAYS),
    Way("partial-negative", f"{SCORE}F_score - 2", ALWAYS),
    Way("partial-after-complaint", "F_check(F(2))\n1", set_up=COMPLAIN),
    Way("every-expression", f"get_ipython().ast_node_interactivity = 'last_expr'\n{SCORE}F_score\n1", HALF, set_up="get_ipython().ast_node_interactivity = 'all'"),
    Way("comparison", "F(2) == 4", (1, 1, 0)),
    Way("numpy-comparison", "import numpy as np\nnp.float64(F(2)) == 4", (1, 1, 0)),
    Way("numpy-vector", f"import numpy as np\n{SCORE}np.array([F_score])", ALWAYS),
    Way("html", f"from IPython.display import HTML\n{CHECK}\nHTML('<b>Well done</b>')"),
    Way("broken-repr", "class F_Verdict:\n    def _repr_html_(self):\n        assert F(2) == 4\nF_Verdict()"),
    Way("plot", "import matplotlib.pyplot as plt\nplt.plot([F(2)])\nassert plt.gca().lines[0].get_ydata()[0] == 4", set_up="%matplotlib inline"),
    # Differences on purpose
    Way("numpy-float", f"import numpy as np\n{SCORE}np.float64(F_score)", HALF, stock=ALWAYS),
    Way("numpy-int", f"import numpy as np\n{SCORE}np.int8(F_score)", stock=ALWAYS),
    Way("numpy-0d", f"import numpy as np\n{SCORE}np.array(F_score, 'float32')", HALF, stock=ALWAYS),
    Way("student-prints", right="def F(x):\n    import sys; print('here', file=sys.stderr)\n    return 2 * x", stock=NEVER),
    Way("student-logs", right="%%time\ndef F(x):\n    import logging; logging.getLogger('F').warning('here')\n    return 2 * x", stock=NEVER),
    Way("student-module-prints", f"import importlib; importlib.invalidate_caches()\nfrom F import F\n{CHECK}", right=f"%%writefile F.py\nimport sys; print('here', file=sys.stderr)\n{RIGHT}", stock=NEVER),
    Way("complaint-after-flood", "print('line\\n' * 500_000)\nF_check(F(2))", set_up=COMPLAIN, stock=(1, 1, 0)),
]
# fmt: on
