"""Which of a student's levels the total leaves out as their lowest."""

from itertools import combinations

from autograde.model.settings import Total


def lowest(rule: Total, scores: dict[str, float], weights: dict[str, float]) -> list[str]:
    """Those whose loss helps most, and none if any would hurt. One level always stays.

    `scores` are out of `weights`. With unequal weights, the lowest share is not always the one:
    a heavy level that went badly drags more than a light one that went worse.
    """

    def share_without(dropped: tuple[str, ...]) -> float:
        kept = [level for level in scores if level not in dropped]
        return round(sum(map(scores.__getitem__, kept)) / sum(map(weights.__getitem__, kept)), 9)

    droppable = [level for level in scores if level not in rule.never_drop]
    most = min(rule.drop_lowest, len(scores) - 1)
    ways = (way for count in range(most, -1, -1) for way in combinations(droppable, count))
    return list(max(ways, key=share_without))
