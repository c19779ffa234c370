"""Words like "worsened" are judgements, not directions: a shortage that worsens goes up, and
quality that worsens goes down."""

import re

from causal_cartographer.core.evidence import Direction
from causal_cartographer.core.names import name_key
from causal_cartographer.extraction.sentences import Span

_ILLS = frozenset(
    """absenteeism backlog bottleneck burden congestion constraint cost crime crisis damage debt
    default deficit delay delinquency difficulty disease disruption drought epidemic flood flooding
    glut hardship hunger inequality infection inflation joblessness layoff loss mortality outage
    outbreak pain pandemic pollution poverty pressure problem recession risk scarcity shortage
    shortfall slowdown slump smog stress symptom tension tightness turnover uncertainty
    unemployment volatility""".split()
)
_JUDGEMENT = r"(?:(?P<worse>worsen|deteriorat)|improv)(?:e|es|ed|s|ing|ion|ements?)?"
_BEFORE = re.compile(rf"\b{_JUDGEMENT}\s+(?:(?:in|of|the)\s+)*\Z", re.IGNORECASE)
_AFTER = re.compile(rf"\s+(?:(?:has|have|had|also|continued|to|\w+ly)\s+)*{_JUDGEMENT}\b")
_WITHIN = re.compile(rf"{_JUDGEMENT}\s+", re.IGNORECASE)
# In "rain improved yields" it is the yields that improve, not the rain.
_NO_OBJECT = re.compile(
    r"\s*(?:[.,;:]|\Z|(?:\w+ly|as|in|on|over|since|from|because|due|and|but|while|after|with|amid"
    r"|somewhat|further|again|last|this|thanks|owing|following|at|for|by|across|during|when)\b)"
)
_NEARBY = 40  # characters


def judged_direction(name: str, span: Span, text: str) -> Direction | None:
    """The way a thing moved, if the text says that it got better or worse.

    >>> judged_direction("quality", Span(0, 7), "Quality worsened.")
    'down'
    >>> judged_direction("shortages", Span(0, 9), "Shortages worsened.")
    'up'
    """
    after = _AFTER.match(text, span.end)
    found = (
        _WITHIN.match(text, span.start)
        or _BEFORE.search(text, max(span.start - _NEARBY, 0), span.start)
        or (after if after and _NO_OBJECT.match(text, after.end()) else None)
    )
    if not found:
        return None
    measure = [word for word in name_key(name).split() if word not in ("rate", "level")][-1:]
    return "up" if bool(found["worse"]) == (not _ILLS.isdisjoint(measure)) else "down"
