"""Probabilities and log-odds. Pieces of evidence are weighed together as log-odds."""

import math


def to_probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -30)))


def to_log_odds(probability: float, least: float) -> float:
    """Neither outcome counts as less likely than `least`, so no one answer is decisive.

    >>> round(to_probability(to_log_odds(0.0, least=0.001)), 3)
    0.001
    """
    return math.log(max(probability, least) / max(1 - probability, least))
