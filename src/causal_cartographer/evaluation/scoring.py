"""One answer against its label. Both are read as values, never compared as strings.

>>> is_right(Setting(value="increasing"), Setting(value="decreasing"))
False
>>> is_right(Setting(value="5 percent"), Setting(value="5%"))
True
>>> relative_error(Setting(value="$1,705"), Setting(value="$1,550"))
0.1
"""

import math
import re
from typing import Literal, TypeAlias

from causal_cartographer.core.agreement import agree, normalised, unit_key
from causal_cartographer.core.signs import is_number
from causal_cartographer.core.values import Setting

LabelType: TypeAlias = Literal["boolean", "trend", "number", "text"]

LABEL_TYPES: tuple[LabelType, ...] = ("boolean", "trend", "number", "text")
NUMBER_TOLERANCE = 0.01  # a number this close to its label is right
OUTLIER_ERROR = 10.0  # one further off than this, relative to its label, is an outlier


def label_type(setting: Setting) -> LabelType:
    """What a label is judged on. One that has both a trend and a value is judged on its trend."""
    return next(iter(types_of(setting)), "text")


def types_of(setting: Setting) -> list[LabelType]:
    setting = normalised(setting)
    present: dict[LabelType, bool] = {
        "trend": setting.trend is not None,
        "boolean": isinstance(setting.value, bool),
        "number": is_number(setting.value),
        "text": isinstance(setting.value, str),
    }
    return [name for name, is_there in present.items() if is_there]


def is_right(answer: Setting, label: Setting) -> bool:
    answer, label = normalised(answer), normalised(label)
    if label.trend:
        return answer.trend == label.trend
    if is_number(label.value):
        error = relative_error(answer, label)
        return error is not None and error <= NUMBER_TOLERANCE
    return bool(agree(_without_article(answer), _without_article(label)))


def _without_article(setting: Setting) -> Setting:
    value = setting.value
    return Setting(
        value=re.sub(r"(?i)\A(?:the|an?) ", "", value) if isinstance(value, str) else value
    )


def relative_error(answer: Setting, label: Setting) -> float | None:
    """None unless both are numbers in one unit. Against a label of zero, any miss is infinite."""
    answer, label = normalised(answer), normalised(label)
    if not (is_number(answer.value) and is_number(label.value) and _fit(answer.unit, label.unit)):
        return None
    given, true = float(answer.value or 0), float(label.value or 0)
    if given == true:
        return 0.0
    return round(abs(given - true) / abs(true), 12) if true else math.inf


def _fit(first: str | None, second: str | None) -> bool:
    """A bare number takes the other's unit, and "USD" fits "USD per barrel"."""
    shorter, longer = sorted((unit_key(first), unit_key(second)), key=len)
    return not shorter or shorter == longer or longer.startswith(f"{shorter} per ")
