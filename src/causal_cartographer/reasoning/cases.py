"""What the model sees in one step: a variable, its neighbours and their links, and nothing else."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from causal_cartographer.core.domains import domain
from causal_cartographer.core.graph import Graph, Link, Variable
from causal_cartographer.core.signs import is_number, push_of, way
from causal_cartographer.core.values import Setting
from causal_cartographer.models.backend import Request
from causal_cartographer.models.prompts import load_prompt
from causal_cartographer.reasoning.answers import Citation
from causal_cartographer.reasoning.wording import level, verb

MOST_NEIGHBOURS = 6

_PROSE_WORDS = 110  # shared among a step's quotes and descriptions
_LEAST_WORDS = 12
_MOST_GAPS = 2
_WORD = re.compile(r"\w+")
_LONGEST_NAME = 8


@dataclass(frozen=True, slots=True)
class Case:
    """`supposed` holds the neighbours' counterfactual settings, and is empty when the step is
    about the factual world. `links` pairs each link with the words that explain it, if any."""

    subject: Variable
    neighbours: Sequence[Variable]
    links: Sequence[tuple[Citation, str]]
    facts: Mapping[str, Setting]
    supposed: Mapping[str, Setting] = field(default_factory=dict)
    meanings: Mapping[str, str] = field(default_factory=dict)

    @property
    def current(self) -> dict[str, Setting]:
        """Each neighbour's setting in the world that the step is about."""
        known = {**self.facts, **self.supposed}
        return {each.name: known.get(each.name, Setting()) for each in self.neighbours}

    @property
    def change_pushes(self) -> dict[str, int]:
        """Which way the signs say that each moved cause pushes, where they say."""
        return self._pushes({name: way(each.change) for name, each in self.supposed.items()})

    @property
    def trend_pushes(self) -> dict[str, int]:
        """The same for the trend of every cause, moved or not."""
        return self._pushes({name: way(each.trend) for name, each in self.current.items()})

    def _pushes(self, ways: Mapping[str, int | None]) -> dict[str, int]:
        own = (link for link, _ in self.links if link.effect == self.subject.name)
        pushes = {link.cause: push_of(link.sign, ways.get(link.cause)) for link in own}
        return {cause: push for cause, push in pushes.items() if push is not None}

    @property
    def is_numeric(self) -> bool:
        """Whether the subject is a number, and a neighbour has one to work it out from."""
        settings = (self.supposed or self.facts).values()
        return self.subject.type == "number" and any(is_number(each.value) for each in settings)

    @property
    def has_rates(self) -> bool:
        return any(has_figures(link) for link, _ in self.links)

    def completions(self) -> list["Case"]:
        """The case with each state of its unknown neighbours in turn, if there are few."""
        gaps = [each for each in self.neighbours if not level(self.current[each.name])]
        options = [[(v.name, Setting(value=state)) for state in domain(v) or ()] for v in gaps]
        if len(gaps) > _MOST_GAPS:
            return []
        return [replace(self, supposed={**self.supposed, **dict(f)}) for f in product(*options)]

    def trials(self, setting: Setting) -> Iterator[tuple["Case", Setting]]:
        """For each effect of the subject: the case of predicting it, and what it really is."""
        for effect in self.neighbours:
            links = [pair for pair in self.links if pair[0].effect == effect.name]
            names = {link.cause for link, _ in links}
            if self.subject.name in names:
                causes = [each for each in (*self.neighbours, self.subject) if each.name in names]
                facts = {name: seen for name, seen in self.facts.items() if name in names}
                facts[self.subject.name] = setting
                yield Case(effect, causes, links, facts, {}, self.meanings), self.facts[effect.name]

    def __str__(self) -> str:
        lines = [f"({name}: {meaning})" for name, meaning in self.meanings.items()]
        lines += link_lines(self.links)
        lines += [f"In fact: {statements(self.facts)}"] if self.facts else []
        lines += [f"Suppose: {statements(self.supposed)}"] if self.supposed else []
        return "\n".join(lines)


def has_figures(link: Citation) -> bool:
    """Whether a link's description has figures in it, and so may say how much."""
    return bool(re.search(r"\d", link.description or ""))


def step_request(prompt: str, *parts: Case | str) -> Request:
    """A request under one of this package's prompts, with a line for each part."""
    user = "\n".join(filter(None, map(str, parts)))
    return replace(load_prompt(__package__, prompt), user=user, max_tokens=16)


def link_lines(links: Iterable[tuple[Citation, str]]) -> Iterator[str]:
    """Links that share their words, as the parts of one rule do, give them once."""
    by_words: dict[str | int, list[Citation]] = {}
    for number, (link, words) in enumerate(links):
        by_words.setdefault(words or number, []).append(link)
    for key, group in by_words.items():
        arrows = "; ".join(f"{link.cause} {verb(link.sign)} {link.effect}" for link in group)
        yield f'- {arrows}: "{key}"' if isinstance(key, str) else f"- {arrows}"


def statements(settings: Mapping[str, Setting]) -> str:
    return " ".join(f"{name} is {_state(setting)}." for name, setting in settings.items())


def _state(setting: Setting) -> str:
    state, moved = level(setting), setting.change in ("higher", "lower")
    if state and moved and not isinstance(setting.value, bool):
        return f"{setting.change} ({state})"
    return state or setting.change or "unknown"


def words_of(link: Citation) -> str:
    """What explains a link: its description, or else its best quote."""
    quote = link.quotes[0].text if link.quotes else ""
    context = f" ({link.context})" if link.context and link.description else ""
    return " ".join(((link.description or quote) + context).split())


class Caseworker:
    """Builds cases for one graph. A quote often names further variables; those are blanked, so
    that nothing reaches a step except through its neighbours."""

    def __init__(self, graph: Graph, cite: Callable[[Link], Citation]) -> None:
        self._graph = graph
        self._cite = cite
        self._names: set[tuple[str, ...]] = set()

    def case(
        self,
        subject: str,
        links: Sequence[Link],
        facts: Mapping[str, Setting],
        supposed: Mapping[str, Setting],
    ) -> Case:
        names = dict.fromkeys([*(end for e in links for end in (e.cause, e.effect)), subject])
        variables = [self._graph.variables[name] for name in names]
        own = {phrase for variable in variables for phrase in _phrases(variable, values=True)}
        citations = [self._cite(link) for link in links]
        # An unchanged cause's quote tells of the facts, which the step is given anyway.
        prose = [
            words_of(link) if link.description or not supposed or link.cause in supposed else ""
            for link in citations
        ]
        meanings = {v.name: v.description for v in variables if v.description}
        share = max(_LEAST_WORDS, _PROSE_WORDS // max(1, len(set(prose) - {""})))

        def fitted(text: str, most: int) -> str:
            words = self._blanked(text, own).split()
            return " ".join(words[:most] + ["…"] * (len(words) > most))

        return Case(
            self._graph.variables[subject],
            [variable for variable in variables if variable.name != subject],
            [(link, fitted(text, share)) for link, text in zip(citations, prose, strict=True)],
            {name: facts[name] for name in names if name in facts},
            supposed,
            {name: fitted(text, _LEAST_WORDS) for name, text in meanings.items()},
        )

    def _blanked(self, text: str, own: Collection[tuple[str, ...]]) -> str:
        self._names = self._names or {
            phrase for each in self._graph.variables.values() for phrase in _phrases(each)
        }
        found = list(_WORD.finditer(text))
        words = [match[0].casefold() for match in found]
        parts, kept_from, position = [], 0, 0
        while position < len(words):
            runs = (tuple(words[position : position + n]) for n in range(_LONGEST_NAME, 0, -1))
            run = next((each for each in runs if each in own or each in self._names), ())
            if run and run not in own:
                parts += [text[kept_from : found[position].start()], "…"]
                kept_from = found[position + len(run) - 1].end()
            position += len(run) or 1
        return "".join(parts) + text[kept_from:]


def _phrases(variable: Variable, values: bool = False) -> Iterator[tuple[str, ...]]:
    listed = variable.values if values and isinstance(variable.values, tuple) else ()
    for name in (variable.name, *variable.aliases, *listed):
        yield tuple(_WORD.findall(str(name).casefold()))
