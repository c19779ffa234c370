"""Whether two names mean one variable: guards first, then the model, weighed with the wording."""

from dataclasses import replace

from causal_cartographer.core.evidence import Verdict
from causal_cartographer.extraction.name_guards import acronym, content_words, senses
from causal_cartographer.extraction.odds import to_log_odds, to_probability
from causal_cartographer.models.backend import DEFAULT_IDENTITY, Request
from causal_cartographer.models.model import Model
from causal_cartographer.models.prompts import load_prompt

LEAST_SIMILARITY = 0.55

# For the model's log-odds, the cosine, shared words and a constant: see benchmarks/name_pairs.py.
_WEIGHTS = (0.7, 5.29, 4.99, -6.83)
_LIST_BIAS = -0.35  # the default model reads a list of examples, and then leans further to yes
_SURE = 0.02  # stands in for the doubt of a model that gives no probabilities


def judge(first: str, second: str, similarity: float, model: Model) -> Verdict:
    """Judge a pair that the guards have let through."""
    if has_same_words(first, second):
        return Verdict(first, second, True, 1.0)
    picked = model.choose(request(first, second))
    if picked.probabilities and model.backend.is_small:
        signs = features(first, second, similarity, picked.probabilities["yes"])
        log_odds = sum(w * x for w, x in zip(_WEIGHTS, (*signs, 1), strict=True))
        score = to_probability(log_odds + _LIST_BIAS * (model.backend.identity == DEFAULT_IDENTITY))
    else:
        score = (picked.probabilities or {"yes": abs((picked.choice == "yes") - _SURE)})["yes"]
    return Verdict(first, second, score >= 0.5, round(score, 3))


def has_same_words(first: str, second: str) -> bool:
    """Whether they differ only in spaces, or in that one has more words that add nothing.

    >>> has_same_words("tourism", "tourism activity"), has_same_words("stock level", "stock market")
    (True, False)
    """
    a, b = (content_words(name) for name in (first, second))
    light_a, light_b = set(first.split()) - set(a), set(second.split()) - set(b)
    return bool(a) and "".join(a) == "".join(b) and (light_a <= light_b or light_b <= light_a)


def features(first: str, second: str, similarity: float, yes: float) -> tuple[float, float, float]:
    model_says = to_log_odds(yes, least=1e-4)
    if acronym(first) == second or acronym(second) == first:
        return model_says, max(similarity, 0.8), 0.5  # no cosine can see this
    a, b = senses(first), senses(second)
    return model_says, similarity, len(a & b) / (len(a | b) or 1)


def request(first: str, second: str) -> Request:
    prompt = load_prompt(__package__, "same_variable")
    pair = f"{first} / {second}"
    return replace(prompt, user=pair, choices=("yes", "no"), max_tokens=4, as_list=True)
