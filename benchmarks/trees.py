"""dtlib beside SciPy and scikit-learn, as Markdown: `python benchmarks/trees.py`.

Times are the best of several runs, in CPU time, with ours and the peer's taken in turn.
A tree turns itself into arrays when it first predicts; only "first predict" includes that.
Weka's J48 joins in when Java and its jar (Debian's `weka`, or $WEKA_JAR) are present.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text

REPO = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPO))

import dtlib  # noqa: E402
from dtlib.estimators import TreeClassifier  # noqa: E402

SIZES = [14, 1_000, 10_000, 100_000]
WEKA = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
Job = Callable[[], object]
Race = tuple[str, str, Job, Job]  # the task, the peer's name, our way and the peer's


def nominal_table(n_rows: int) -> pd.DataFrame:
    """Ten text columns of four values. Three decide the class, and a tenth of it is noise."""
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 4, (n_rows, 10))
    yes = (codes[:, :3].sum(axis=1) > 4) ^ (rng.random(n_rows) < 0.1)
    table = pd.DataFrame(np.array(["red", "green", "blue", "grey"])[codes]).add_prefix("x")
    return table.assign(y=np.where(yes, "yes", "no"))


def numeric_table(n_rows: int, n_columns: int = 10) -> tuple[pd.DataFrame, np.ndarray]:
    """Normal columns, and a noisy quantity that depends on three."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(n_rows, n_columns))
    quantity = x[:, 0] + x[:, 1] * x[:, 2] + rng.normal(0, 0.5, n_rows)
    return pd.DataFrame(x).add_prefix("x"), quantity


def measure_races(n_rows: int) -> Iterator[Race]:
    table = nominal_table(n_rows)
    x = table["x0"]
    y = table["y"]

    def bits(labels: pd.Series) -> float:
        return entropy(labels.value_counts(), base=2)

    def gini() -> float:
        return 1 - (y.value_counts(normalize=True) ** 2).sum()

    def gain() -> float:
        return mutual_info_score(x, y) / np.log(2)

    counted = "value_counts + SciPy"
    mutual = "mutual_info_score"
    yield "entropy", counted, partial(dtlib.entropy, y), partial(bits, y)
    yield "gini", "value_counts", partial(dtlib.gini, y), gini
    yield "split_info", counted, partial(dtlib.split_info, table, "x0"), lambda: bits(table["x0"])
    yield "information_gain", mutual, partial(dtlib.information_gain, table, "x0", "y"), gain
    yield (
        "gain_ratio",
        mutual,
        partial(dtlib.gain_ratio, table, "x0", "y"),
        lambda: gain() / bits(x),
    )


def nominal_races(n_rows: int) -> Iterator[Race]:
    table = nominal_table(n_rows)
    peer = DecisionTreeClassifier(criterion="entropy", random_state=0)
    x = table.drop(columns="y")
    name = "get_dummies + scikit-learn"
    ours = partial(dtlib.grow, table, "y", "id3")
    yield "ID3", name, ours, lambda: peer.fit(pd.get_dummies(x), table["y"])
    yield "ID3 predict", name, partial(ours().predict, x), lambda: peer.predict(pd.get_dummies(x))


def numeric_races(n_rows: int) -> Iterator[Race]:
    x, quantity = numeric_table(n_rows)
    kinds = [
        ("regression", quantity, DecisionTreeRegressor),
        ("4 classes", np.digitize(quantity, [-1, 0, 1]), DecisionTreeClassifier),
        ("2 classes", quantity > 0, DecisionTreeClassifier),
    ]
    for kind, y, model in kinds:
        ours = partial(dtlib.grow, x.assign(y=y), "y", "cart", max_depth=8)
        peer = model(max_depth=8, random_state=0)
        yield f"CART depth 8, {kind}", "scikit-learn", ours, partial(peer.fit, x, y)
    yield "CART predict", "scikit-learn", partial(ours().predict, x), partial(peer.predict, x)


def shape_races() -> Iterator[tuple[int, Race]]:
    """Other shapes of table, each grown in full by both sides, with their rows."""
    x, quantity = numeric_table(10_000)
    wide, wide_quantity = numeric_table(200, 500)
    shapes = {
        "deep": (x, quantity > 0),
        "500 columns": (wide, wide_quantity > 0),
        "30 classes": (x, pd.qcut(quantity, 30, labels=False)),
        "integers": ((x * 2).round().astype(int), quantity > 0),
        "booleans": (x > 0, quantity > 0),
    }
    for shape, (x, y) in shapes.items():
        ours = TreeClassifier().fit(x, y)
        peer = DecisionTreeClassifier(random_state=0).fit(x, y)
        for call, arguments in {"fit": (x, y), "predict_proba": (x,)}.items():
            jobs = [partial(getattr(model, call), *arguments) for model in (ours, peer)]
            yield len(x), (f"TreeClassifier {call}, {shape}", "scikit-learn", *jobs)


def call_races(n_rows: int) -> Iterator[Race]:
    """The other calls that have a peer, on a tree grown in full."""
    x, quantity = numeric_table(n_rows)
    y = quantity > 0
    table = x.assign(y=y)
    nominal = nominal_table(n_rows)
    tree = dtlib.grow(table, "y", "cart")
    peer = DecisionTreeClassifier(random_state=0).fit(x, y)
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1)
    row = x[:1]
    names = list(x)

    def best_attribute() -> str:
        return max(names, key=lambda name: mutual_info_score(nominal[name], nominal["y"]))

    yield "first predict", "scikit-learn", lambda: replace(tree).predict(x), lambda: peer.predict(x)
    yield "rules", "export_text", tree.rules, lambda: export_text(peer, max_depth=200)
    yield "explain", "decision_path", lambda: tree.explain(row), lambda: peer.decision_path(row)
    ours = partial(dtlib.best_attribute, nominal, names, "y")
    yield "best_attribute", "mutual_info_score", ours, best_attribute
    ours = partial(dtlib.best_threshold, table, "x0", "y")
    yield "best_threshold", "scikit-learn", ours, partial(stump.fit, x[["x0"]], y)


def best_times(*jobs: Job) -> list[float]:
    """Run the jobs in turn, three times at least and for about 0.3 seconds."""
    best = [float("inf")] * len(jobs)
    rounds = 0
    began = process_time()
    while rounds < 3 or process_time() - began < 0.3:
        for i, job in enumerate(jobs):
            start = process_time()
            job()
            best[i] = min(best[i], process_time() - start)
        rounds += 1
    return best


def j48_seconds(table: pd.DataFrame) -> float | None:
    """The wall time, to 10 ms, that J48 reports for one build in a fresh Java process."""
    if not (WEKA.exists() and shutil.which("java")):
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        table.to_csv(path, index=False, na_rep="?")
        command = ["java", "-cp", WEKA, "weka.classifiers.trees.J48", "-no-cv", "-t", path]
        report = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
    return float(re.findall(r"build model: ([\d.]+)", report)[0])


def import_seconds(module: str) -> float:
    code = f"import time; t = time.process_time(); import {module}; print(time.process_time() - t)"
    command = [sys.executable, "-c", code]
    return min(float(subprocess.check_output(command, cwd=REPO)) for _ in range(3))


def results(n_rows: int) -> Iterator[tuple[str, str, float, float | None]]:
    for races in (measure_races, nominal_races, numeric_races):
        for task, peer, ours, theirs in races(n_rows):
            our_time, their_time = best_times(ours, theirs)
            yield task, peer, our_time, their_time
    x, quantity = numeric_table(n_rows)
    numeric = x.assign(y=np.where(quantity > 0, "yes", "no"))
    for kind, table in [("nominal", nominal_table(n_rows)), ("numeric", numeric)]:
        (our_time,) = best_times(partial(dtlib.grow, table, "y", "c45"))
        yield f"C4.5 pruned, {kind}", "Weka J48 (cold, wall time)", our_time, j48_seconds(table)


def line(task: str, rows: str, ours: float, peer: str, theirs: float | None, growth: str) -> str:
    versus = f"{peer} | {theirs * 1000:,.3f} | {theirs / ours:.2f}" if theirs else " | | "
    return f"| {task} | {rows} | {ours * 1000:,.3f} | {versus} | {growth} |"


def main() -> None:
    print("| Task | Rows | dtlib (ms) | Peer | Peer (ms) | Times as fast | Cost of 10x the rows |")
    print("|---|--:|--:|---|--:|--:|--:|")
    times = {(task, n): rest for n in SIZES for task, *rest in results(n)}
    for task in dict.fromkeys(task for task, _ in times):
        for n in SIZES:
            peer, ours, theirs = times[task, n]
            growth = ""
            if (task, n // 10) in times:
                _, on_a_tenth, _ = times[task, n // 10]
                growth = f"{ours / on_a_tenth:.1f}"
            print(line(task, f"{n:,}", ours, peer, theirs, growth))
    calls = [(n, race) for n in (14, 10_000) for race in call_races(n)]
    for n, (task, peer, *jobs) in [*calls, *shape_races()]:
        ours, theirs = best_times(*jobs)
        print(line(task, f"{n:,}", ours, peer, theirs, ""))
    ours = import_seconds("dtlib")
    for module in ("pandas", "sklearn.tree"):
        print(line("import", "", ours, module, import_seconds(module), ""))


if __name__ == "__main__":
    main()
