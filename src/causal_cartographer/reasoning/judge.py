"""The model as a solver. Wherever the values can be listed, a step is a choice of one token."""

import math
import string
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from causal_cartographer.core.domains import domain
from causal_cartographer.core.signs import CHANGES, TRENDS
from causal_cartographer.core.values import Scalar, Setting, format_value
from causal_cartographer.models.backend import Request
from causal_cartographer.models.model import Model
from causal_cartographer.reasoning.amounts import estimate
from causal_cartographer.reasoning.cases import Case, step_request
from causal_cartographer.reasoning.letters import lettered
from causal_cartographer.reasoning.wording import listed

Pushes: TypeAlias = Mapping[str, int]
Words: TypeAlias = Mapping[Any, str]

PROBABILITIES = "the model's own probabilities for its steps, multiplied; they are not calibrated"
AGREEMENT = "the share of samples that agreed at each step, multiplied; agreement is not accuracy"

_UNKNOWN = Setting()
_CHANGES = {
    "higher": Setting(change="higher"),
    "lower": Setting(change="lower"),
    "same": Setting(change="same"),
    "unclear": Setting(change="unknown"),
}
_TRENDS = {"up": Setting("up"), "down": Setting("down"), "flat": Setting("flat")}
_MOST_TEXT_WORDS = 12


@dataclass(frozen=True, slots=True)
class Verdict:
    """`setting` is empty where the model could not tell. `basis` says what `probabilities` are."""

    setting: Setting
    probabilities: Mapping[str, float] | None = None
    confidence: float | None = None
    basis: str | None = None


class Judge:
    """Puts a case to the model. With `samples` above 1, a back end that gives no probabilities
    is asked that many times, and the commonest choice stands."""

    def __init__(self, model: Model, samples: int = 1) -> None:
        self._model = model
        self._samples = samples
        self._verdicts: dict[str, Verdict] = {}  # one query can meet the same case many times

    def change(self, case: Case) -> Verdict:
        pushes = case.change_pushes
        if weighed := self._weighed(case, pushes, CHANGES, _CHANGES):
            return weighed
        question = f"Is {case.subject.name} then higher, lower, same or unclear?"
        return self._choose(
            step_request("change", case, _spelt(pushes, CHANGES), question), _CHANGES
        )

    def trend(self, case: Case, may_pass: bool, change: str | None = None) -> Verdict:
        name, pushes = case.subject.name, case.trend_pushes
        if weighed := self._weighed(case, pushes, TRENDS, _TRENDS):
            return weighed
        question = f"{name} is then {change}. " if change else ""
        question += f"Is {name} up, down or flat" + (", or can't tell?" if may_pass else "?")
        options = _TRENDS | ({"can't tell": _UNKNOWN} if may_pass else {})
        return self._choose(step_request("trend", case, _spelt(pushes, TRENDS), question), options)

    def _weighed(
        self, case: Case, pushes: Pushes, words: Words, settings: Mapping[str, Setting]
    ) -> Verdict | None:
        """Where pushes oppose and one passage tells of them all, the side that it calls stronger.
        Asked for the outcome instead, a small model picks a side even where they cancel."""
        passage, *others = {text for link, text in case.links if pushes.get(link.cause)} or {""}
        if not passage or others or not {1, -1} <= set(pushes.values()):
            return None
        up, down = (listed(c for c, push in pushes.items() if push == side) for side in (1, -1))
        offered = f"A) {up} wins\nB) {down} wins\nC) they cancel\nD) the words do not say"
        options = {
            label: settings[words[push]] for label, push in zip("ABC", (1, -1, 0), strict=True)
        }
        request = step_request("weigh", f'"{passage}"', offered)
        verdict = self._choose(request, options | {"D": _UNKNOWN})
        return None if verdict.setting.is_empty else verdict

    def value(self, case: Case, may_pass: bool) -> Verdict:
        """One of a boolean's or a category's values."""
        if verdict := self._by_rule(case) or self._by_elimination(case):
            return verdict
        options, offered = _labelled(domain(case.subject) or ())
        question = f"Is {case.subject.name} {offered}" + (", or unknown?" if may_pass else "?")
        passing = {"unknown": _UNKNOWN} if may_pass else {}
        return self._choose(step_request("state", case, question), options | passing)

    def _by_rule(self, case: Case) -> Verdict | None:
        """Apply a stated rule forwards, once for each way to fill in the unknown causes."""
        if any(link.effect != case.subject.name for link, _ in case.links):
            return None
        verdicts = []
        for completed in case.completions():
            if not (rule := lettered(completed)):
                return None
            values = rule.truths(completed.current)
            if case.subject.name in case.facts:
                values = f"In fact: {rule.truths(case.facts)}\nSuppose: {values}"
            request = step_request("rule", f"Rule: {rule.rules}\n{values}", "Is Y true or false?")
            verdicts.append(self._choose(request, rule.outcomes))
        if len(verdicts) < 2:
            return next(iter(verdicts), None)
        return _concluded({each.setting for each in verdicts}, verdicts)

    def _by_elimination(self, case: Case) -> Verdict | None:
        """Find a cause by trying each of its values against the rules of its effects. Models
        apply a rule far more reliably than they turn one round."""
        fitting, verdicts = set(), []
        for setting in (Setting(value=value) for value in domain(case.subject) or ()):
            trials = [(self._by_rule(trial), seen) for trial, seen in case.trials(setting)]
            decided = [(verdict, seen) for verdict, seen in trials if verdict]
            if not decided or len(decided) < len(trials):
                return None
            verdicts += [verdict for verdict, _ in decided]
            if all(verdict.setting.value in (None, seen.value) for verdict, seen in decided):
                fitting.add(setting)
        return _concluded(fitting, verdicts)

    def number(self, case: Case, unit: str | None) -> Verdict:
        value = estimate(self._model, case, unit)
        return Verdict(Setting(value=value, unit=unit))

    def text(self, case: Case) -> Verdict:
        def read(text: str) -> Setting:
            words = text.strip(' \n".').split()
            if not 0 < len(words) <= _MOST_TEXT_WORDS:
                raise ValueError(f"it must be the value alone, in up to {_MOST_TEXT_WORDS} words")
            return _UNKNOWN if words == ["unknown"] else Setting(value=" ".join(words))

        question = f"What is {case.subject.name}? Give a few words, or unknown."
        request = replace(step_request("state", case, question), max_tokens=40)
        return Verdict(self._model.ask(request, read))

    def _choose(self, request: Request, options: Mapping[str, Setting]) -> Verdict:
        key = repr((request.user, options))
        if key not in self._verdicts:
            choice, shares, basis = self._poll(replace(request, choices=tuple(options)))
            named = shares and {str(options[label]): share for label, share in shares.items()}
            confidence = shares.get(choice) if shares else None
            self._verdicts[key] = Verdict(options[choice], named, confidence, basis)
        return self._verdicts[key]

    def _poll(self, request: Request) -> tuple[str, dict[str, float] | None, str | None]:
        first = self._model.choose(request)
        if first.probabilities or self._samples == 1:
            return first.choice, first.probabilities, PROBABILITIES if first.probabilities else None
        further = (replace(request, temperature=1.0, seed=n) for n in range(1, self._samples))
        votes = Counter([first.choice, *(self._model.choose(each).choice for each in further)])
        shares = {choice: votes[choice] / self._samples for choice in request.choices}
        return votes.most_common(1)[0][0], shares, AGREEMENT


def _concluded(found: set[Setting], verdicts: Sequence[Verdict]) -> Verdict:
    """The one setting that several verdicts leave, if they leave one."""
    shares = [each.confidence for each in verdicts if each.confidence is not None]
    setting = found.pop() if len(found) == 1 else _UNKNOWN
    return Verdict(setting, None, math.prod(shares) if shares else None, verdicts[0].basis)


def _spelt(pushes: Pushes, words: Words) -> str:
    """The pushes in words, since small models slip on a double negative."""
    return " ".join(
        f"{cause} pushes it {words[push]}." if push else f"{cause} does not push it."
        for cause, push in pushes.items()
    )


def _labelled(values: Sequence[Scalar]) -> tuple[dict[str, Setting], str]:
    """Name the values so that the first token decides: by themselves, or else by letter."""
    words = [format_value(value) for value in values]
    settings = [Setting(value=value) for value in values]
    letters = string.ascii_uppercase[: string.ascii_uppercase.index("U")]  # U is for unknown
    initials = {word[:1].casefold() for word in (*words, "unknown")}
    if len(initials) > len(words) or len(words) > len(letters):
        return dict(zip(words, settings, strict=True)), " or ".join(words)
    offered = " or ".join(f"{a}) {word}" for a, word in zip(letters, words, strict=False))
    return dict(zip(letters, settings, strict=False)), offered
