"""The probability of each choice, from the candidates for a reply's first token."""

import json
import math
from typing import Any

_NEGLIGIBLE = 1e-12
_MOST_AMBIGUOUS = 0.02


def choice_probabilities(
    token: dict[str, Any], choices: tuple[str, ...]
) -> dict[str, float] | None:
    """`token` is an entry of the OpenAI API's `logprobs`. "Yes" and " yes" both count for "yes".

    None where the first token does not tell the choices apart.

    >>> others = [{"token": " Yes", "logprob": -2.3}, {"token": "no", "logprob": -1.2}]
    >>> token = {"token": "yes", "logprob": -0.5, "top_logprobs": others}
    >>> round(choice_probabilities(token, ("yes", "no"))["no"], 1)
    0.3
    """
    candidates = {each["token"]: each["logprob"] for each in (token, *token["top_logprobs"])}
    mass, ambiguous = dict.fromkeys(choices, 0.0), 0.0
    for text, logprob in candidates.items():
        start = text.strip().casefold()
        matches = [choice for choice in choices if start and choice.casefold().startswith(start)]
        if len(matches) == 1:
            mass[matches[0]] += math.exp(min(logprob, 0.0))
        elif matches:
            ambiguous += math.exp(min(logprob, 0.0))
    total = sum(mass.values())
    if total < _NEGLIGIBLE or ambiguous > _MOST_AMBIGUOUS * total:
        return None
    return {choice: round(share / total, 6) for choice, share in mass.items()}


def choice_grammar(choices: tuple[str, ...]) -> str:
    """GBNF that admits these and nothing else."""
    return "root ::= " + " | ".join(json.dumps(choice, ensure_ascii=False) for choice in choices)
