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
_SETBACKS = frozenset(
    """cancellation closure constraint delay disruption furlough layoff loss shortage
    shutdown""".split()
)
_LESSER = (
    r"(?:eas|abat|subsid|fad|reced|diminish|lessen|moderat|declin|decreas|dropp?|slow|reduc|taper"
    r"|shr[aiu]nk|fell|fall|fewer|less|low|down|minimal|limited|few|avoid|prevent|curb|cut|reliev"
    r"|alleviat|mitigat|shorten)"
)
_LESSER_BEFORE = re.compile(rf"\b{_LESSER}\w*\s+(?:(?:in|of|the|their|its)\s+)*\Z", re.IGNORECASE)
_LESSER_AFTER = re.compile(rf"\s+(?:\w+\s+){{0,3}}{_LESSER}")
_ADJECTIVE = re.compile(
    r"(?<!-)\b(?:(?P<up>higher|rising|elevated|heightened|soaring|surging|stronger)"
    r"|lower|falling|declining|waning|weaker|softer)\s+\Z",
    re.IGNORECASE,
)
_REVERSAL = re.compile(r"\b(?:no|not|without|lack|absence)\b[^,;.]*\Z", re.IGNORECASE)
_NEARBY = 40  # characters


def checked_direction(name: str, read: Direction | None, span: Span, text: str) -> Direction | None:
    """Hold a direction to the words around it. Bad news is easily misread as "down": but stores
    that close make "store closures" happen, not fall.

    >>> checked_direction("closures", "down", Span(7, 15), "Forced closures hurt sales.")
    'true'
    """
    if judged := judged_direction(name, span, text):
        return judged
    start = max(span.start - _NEARBY, 0)
    stated = _ADJECTIVE.search(text, start, span.start)
    if stated and not _REVERSAL.search(text, start, stated.start()):
        return "up" if stated["up"] else "down"
    if read == "down" and _measure(name) in _SETBACKS and span.of(text).lower() == name.lower():
        lessened = _LESSER_BEFORE.search(text, start, span.start) or _LESSER_AFTER.match(
            text, span.end
        )
        return "down" if lessened else "true"
    return read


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
    return "up" if bool(found["worse"]) == (_measure(name) in _ILLS) else "down"


def _measure(name: str) -> str:
    words = [word for word in name_key(name).split() if word not in ("rate", "level")]
    return words[-1] if words else ""
