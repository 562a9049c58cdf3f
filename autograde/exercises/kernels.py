"""The inner functions that do the work of dtlib's public ones.

A ban on a public function switches these off too, so that no other way in still gives its answer.
"""

KERNELS = {
    "dtlib.self_information": ["dtlib.formulas.surprise"],
    "dtlib.entropy_of_counts": ["dtlib.formulas.entropy"],
    "dtlib.gini_of_counts": ["dtlib.formulas.gini"],
    "dtlib.mean_information_of_counts": ["dtlib.formulas.mean_information"],
    "dtlib.gain_of_counts": ["dtlib.formulas.gain"],
    "dtlib.split_info_of_counts": ["dtlib.formulas.split_info"],
    "dtlib.gain_ratio_of_counts": ["dtlib.formulas.gain_ratio"],
    "dtlib.grow": [
        "dtlib.growing.grower.grow_root",
        "dtlib.growing.scores.score",
        "dtlib.growing.tallies.weigh",
    ],
    "dtlib.predict": ["dtlib.growing.routing.route"],
}


def switched_off(banned: list[str]) -> list[str]:
    """The banned functions and their kernels, each once."""
    names = [name for public in banned for name in [public, *KERNELS.get(public, [])]]
    return list(dict.fromkeys(names))
