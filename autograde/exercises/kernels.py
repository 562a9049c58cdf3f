"""What must be switched off, so that a ban on one of dtlib's public names holds by every way in."""

KERNELS = {
    "dtlib.entropy_of_counts": ["dtlib.counts.bits"],
    "dtlib.grow": ["dtlib.grower.grow_root", "dtlib.scores.score", "dtlib.tallies.weigh"],
    "dtlib.predict": ["dtlib.predict", "dtlib.routing.route"],
}


def switched_off(banned: list[str]) -> list[str]:
    return [kernel for name in banned for kernel in KERNELS.get(name, [name])]
