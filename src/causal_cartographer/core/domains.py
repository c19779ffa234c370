"""The values that a variable can take, and fitting a given setting to them."""

from dataclasses import replace

from causal_cartographer.core.graph import Variable
from causal_cartographer.core.signs import equal
from causal_cartographer.core.values import Scalar, Setting, format_value, parse_setting
from causal_cartographer.errors import InputError


def domain(variable: Variable) -> tuple[Scalar, ...] | None:
    """Every value of a boolean or a category, or None where they cannot be listed."""
    if variable.type == "boolean":
        return (True, False)
    if variable.type in ("category", "text") and isinstance(variable.values, tuple):
        return variable.values or None
    return None


def respelt(variable: Variable, setting: Setting) -> Setting:
    """A setting in the variable's own terms: 1 for a boolean is true, and a category's "yes" or
    "lower" is that category, though it reads as a truth or a change."""
    for value in domain(variable) or ():
        typed = parse_setting(value) if str(value).strip() else None
        if setting.value is not None and not setting.unit and equal(setting.value, value):
            return replace(setting, value=value)
        if typed == setting:
            return Setting(value=value)
    if variable.type == "boolean" and isinstance(setting.value, str) and setting.value.strip():
        truth = parse_setting(setting.value).value
        return replace(setting, value=truth) if isinstance(truth, bool) else setting
    return setting


def fitted(variable: Variable, setting: Setting) -> Setting:
    """Like `respelt`, but a value outside the variable's domain is an error."""
    setting, values = respelt(variable, setting), domain(variable)
    as_event = variable.type == "boolean" and setting.value is None
    if values and not as_event and setting.value not in values:
        allowed = ", ".join(map(format_value, values))
        raise InputError(f'"{variable.name}" cannot be "{setting}". Give one of: {allowed}.')
    return setting
