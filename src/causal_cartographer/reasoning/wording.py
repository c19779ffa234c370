"""Answers in words: the conclusion first, then the steps with their quotes, then the caveats."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, TypeAlias

from causal_cartographer.core.text import counted, one_line
from causal_cartographer.core.values import Setting, format_value

if TYPE_CHECKING:
    from causal_cartographer.reasoning.answers import Answer, Citation, Step

Item: TypeAlias = tuple[str, Sequence[str]]  # a line, and the lines that stand under it

_SIGNS = {1: "raises", -1: "lowers", None: "affects"}
_STAGES = {"abduction": "Infer", "intervention": "Set", "prediction": "Predict"}
_TELLINGS = {"one document": "one document tells the path", "stitched": "stitched across documents"}
_NAMED_EFFECTS = 4
_STEPS = "Steps"


def listed(items: Iterable[str], joiner: str = "and", most: int = 6) -> str:
    """
    >>> listed(["a", "b", "c"]), listed("abcd", most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    parts = list(items)
    if len(parts) > most:
        parts = [*parts[:most], f"{len(parts) - most} more"]
    return f" {joiner} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def verb(sign: int | None) -> str:
    return _SIGNS[sign]


def level(setting: Setting | None) -> str:
    """A setting's trend and value, without its change. Empty if it has neither."""
    if setting is None:
        return ""
    value = "" if setting.value is None else format_value(setting.value, setting.unit)
    return " at ".join(filter(None, [setting.trend, value]))


def outcome(setting: Setting, factual: Setting | None = None) -> str:
    """
    >>> outcome(Setting("up", change="lower"), Setting("up"))
    'lower, though still up'
    >>> outcome(Setting("up", change="higher"), Setting("down", 51))
    'higher (up instead of down at 51)'
    """
    now, before = level(setting), level(factual)
    if setting.change == "same":
        return f"the same ({now or before})" if now or before else "the same"
    change = setting.change if setting.change in ("higher", "lower") else ""
    if not now:
        return f"{change or 'unknown'}{f' (it was {before})' if before else ''}"
    if factual and change and now in (before, factual.trend):
        agrees = (change == "higher") == (now in ("up", "true"))
        return f"{change}, {'and' if agrees else 'though'} still {now}"
    contrast = f"{now} instead of {before}" if before and before != now else now
    return f"{change} ({contrast})" if change and not isinstance(setting.value, bool) else contrast


def supposing(do: Mapping[str, Setting]) -> str:
    def clause(name: str, setting: Setting) -> str:
        return f"{name} had been {level(setting) or str(setting).replace('same', 'the same')}"

    if all(setting.value is False for setting in do.values()):
        return f"Without {listed(do)}"
    return "If " + listed(clause(name, setting) for name, setting in do.items())


def conclusion(answer: "Answer") -> str:
    query = answer.query
    if answer.status == "failed":
        return f"No answer. {answer.reason}"
    opening = f"{supposing(query.do)}," if query.do else "On this evidence,"
    if answer.status == "answered" and not answer.reaches_target:
        # A map lacks most causes, so a missing path is no proof that nothing would change.
        return f"{opening} the atlas shows no effect on {listed(query.targets, 'or')}."
    if query.among and not answer.effects:
        return f"{opening} {listed(query.among)} would have been the same."
    if query.target is None:
        return f"{opening} {_effects(answer.effects)}."
    if answer.answer is None:
        options = listed(map(str, answer.open_values), "or")
        could = f": it could {'have been' if query.do else 'be'} {options}" if options else ""
        return f"{opening} {query.target} is undetermined{could}."
    if answer.status == "undetermined":
        change = answer.answer.change
        return f"{opening} {query.target} would have been {change}, but its value is undetermined."
    if not query.do:
        return f"{opening} {query.target} is {level(answer.answer)}."
    return f"{opening} {query.target} would have been {outcome(answer.answer, answer.factual)}."


def _effects(effects: Mapping[str, Setting]) -> str:
    known = {
        name: each for name, each in effects.items() if each.change != "unknown" or level(each)
    }
    named = [
        f"{name} {each.change if each.change in ('higher', 'lower') else level(each)}"
        for name, each in known.items()
    ]
    left_open = counted(len(effects) - len(known), "effect is", "effects are") + " undetermined"
    if not known:
        return left_open if effects else "nothing else in the atlas would have changed"
    changed = f"{counted(len(known), 'variable')} would have differed: "
    changed += listed(named, most=_NAMED_EFFECTS)
    return changed if len(known) == len(effects) else f"{changed}; {left_open}"


def step_line(step: "Step") -> str:
    how = [] if step.solver == "given" else [f"by {step.solver}"]
    how += [] if step.confidence is None else [f"{step.confidence:.0%}"]
    how += [_TELLINGS[step.telling]] if step.telling in _TELLINGS else []
    line = f"{_STAGES[step.stage]} {step.variable}: {outcome(step.value, step.factual)}"
    line += f" [{', '.join(how)}]" if how else ""
    return f"{line}. {step.account}".strip()


def citation_lines(link: "Citation") -> Iterator[str]:
    marks = ["assumed"] if link.assumed else [counted(link.support, "source")] * bool(link.quotes)
    marks += ["sources disagree"] * link.contested
    heading = f"{link.cause} {verb(link.sign)} {link.effect}"
    heading += f" ({', '.join(marks)})" if marks else ""
    if link.quotes:
        quote = link.quotes[0]
        source = ", ".join(filter(None, [quote.world, quote.date]))
        yield f'{heading}: "{quote.text}"' + (f" [{source}]" if source else "")
    elif link.description:
        yield f"{heading}: {link.description}"
    elif marks:
        yield heading


def _remarks(answer: "Answer") -> Iterator[str]:
    if answer.reason and answer.status != "failed":
        yield answer.reason
    if answer.settled_by:
        yield f"Observing {listed(answer.settled_by)} would settle it."
    if answer.confidence is not None:
        yield f"Confidence {answer.confidence:.0%}: {answer.confidence_basis}."
    if answer.suggested_worlds:
        yield f"To ask it of a real situation, add --world {listed(answer.suggested_worlds, 'or')}."


@dataclass(frozen=True, slots=True)
class Page:
    """A result laid out for a terminal or a notebook. All that it holds is shown as text."""

    conclusion: str
    remarks: Sequence[str]
    sections: Mapping[str, Sequence[Item]]

    def as_text(self) -> str:
        lines = [one_line(line) for line in (self.conclusion, *self.remarks)]
        for heading, items in self.sections.items():
            lines += ["", heading] if items else []
            for number, (line, under) in enumerate(items, 1):
                lines.append(f"{f'{number}.' if heading == _STEPS else '-':>4} {one_line(line)}")
                lines += [f"       {one_line(each)}" for each in under]
        return "\n".join(lines)

    def as_html(self) -> str:
        parts = [f"<p><strong>{escape(self.conclusion)}</strong></p>"]
        parts += [f"<p>{escape(remark)}</p>" for remark in self.remarks]
        for heading, items in self.sections.items():
            tag, rows = "ol" if heading == _STEPS else "ul", "".join(map(_html_item, items))
            parts += [f"<h4>{heading}</h4><{tag}>{rows}</{tag}>"] if items else []
        return "".join(parts)


def page(answer: "Answer") -> Page:
    steps = [
        (str(step), [line for link in step.links for line in citation_lines(link)])
        for step in answer.steps
    ]
    assumptions = [(assumption, ()) for assumption in answer.assumptions]
    sections: dict[str, Sequence[Item]] = {_STEPS: steps, "Assumptions": assumptions}
    return Page(answer.conclusion, list(_remarks(answer)), sections)


def _html_item(item: Item) -> str:
    quotes = "".join(f"<blockquote>{escape(line)}</blockquote>" for line in item[1])
    return f"<li>{escape(item[0])}{quotes}</li>"
