"""Which of a student's levels the total leaves out as their lowest."""

from autograde.model.settings import Total

DECIMALS = 9  # beyond these, two shares are equal


def lowest(rule: Total, scores: dict[str, float], weights: dict[str, float]) -> list[str]:
    """Those whose loss helps most, and none if any would hurt. One level always stays.

    `scores` are out of `weights`. With unequal weights, the lowest share is not always the one:
    a heavy level that went badly drags more than a light one that went worse. So drop those that
    lie the most points below the student's share, and do so afresh until that share stops rising.
    This is Dinkelbach's method, which finds the best choice without trying them all.
    """
    droppable = [level for level in scores if level not in rule.never_drop]
    most = min(rule.drop_lowest, len(scores) - 1)

    def share_without(dropped: list[str]) -> float:
        kept = [level for level in scores if level not in dropped]
        return sum(scores[level] for level in kept) / sum(weights[level] for level in kept)

    def furthest_below(share: float) -> list[str]:
        lead = {one: round(scores[one] - share * weights[one], DECIMALS) for one in droppable}
        worst = sorted(droppable, key=lead.__getitem__)[:most]
        return [level for level in droppable if level in worst and lead[level] <= 0]

    share = share_without([])
    while round(share_without(dropped := furthest_below(share)) - share, DECIMALS) > 0:
        share = share_without(dropped)
    return dropped
