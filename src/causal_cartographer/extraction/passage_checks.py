"""Check a model's reading of a passage against the text, and record what holds."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from causal_cartographer.core.evidence import Definition, Direction
from causal_cartographer.core.formulas import parse_formula
from causal_cartographer.core.names import formula_references, is_generic, name_key, rewrite_formula
from causal_cartographer.core.values import parse_setting
from causal_cartographer.errors import InputError
from causal_cartographer.extraction import passage_schema as schema
from causal_cartographer.extraction.findings import Finding, Phrase
from causal_cartographer.extraction.neutral_names import neutral_name, without_direction
from causal_cartographer.extraction.recording import Recording, find_phrase
from causal_cartographer.extraction.sentences import Span
from causal_cartographer.extraction.subjects import Scene, with_subject

_CONFIDENCE = {"low": 0.4, "medium": 0.65, "high": 0.85}
_REACH = 2  # sentences between a claim and a phrase that it refers to
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_FIGURE_BEGUN = re.compile(r"(?<=\d[.,])\d")
_FIGURE_GOES_ON = re.compile(r"(?<=\d)(?:[.,]\d|\s+(?:thousand|million|billion|trillion)\b)")
_TELLING_WORD = re.compile(r"\b(?!(?:the|and|for|from|with)\b)\w{3,}")


class PassageChecks:
    """`offered` are names on the map, which a model may use though the text lacks them."""

    def __init__(
        self, recording: Recording, sentences: Sequence[Span], offered: Collection[str] = ()
    ) -> None:
        self._recording = recording
        self._text = recording.document.text
        self._sentences = sentences
        self._offered = set(map(name_key, offered))
        self._names: dict[Span, tuple[str, Direction | None]] = {}

    def record(self, reading: schema.PassageReading) -> None:
        for value in reading.values:
            self._record_value(value)
        formulas = [found for claim in reading.claims if (found := self._record_claim(claim))]
        record_glossary(self._recording, reading)
        for effect, formula, quote in formulas:
            self._record_formula(effect, formula, quote)

    def _record_claim(self, entry: schema.ClaimEntry) -> tuple[str, str, str] | None:
        """Gives the effect's name, formula and quote, if the claim holds and has a formula."""
        cause = self._locate(entry.cause, entry.sentence, entry.expected)
        effect = cause and self._locate(entry.effect, entry.sentence, entry.expected, cause.span)
        if not cause or not effect:
            return None
        details = {"description": entry.description or None, "context": entry.context}
        details |= {"type": entry.type, "strength": entry.strength}
        finding = Finding(cause, effect, _CONFIDENCE[entry.confidence], details)
        stated = self._sentences[entry.sentence - 1]
        self._give_subject(cause.span, effect.span, entry.sentence)
        self._give_subject(effect.span, cause.span, entry.sentence)
        if self._recording.add_claim(finding, self._names, stated) and entry.formula:
            return self._names[effect.span][0], entry.formula, stated.of(self._text)
        return None

    def _give_subject(self, span: Span, other: Span, number: int) -> None:
        """Where the model left a name bare, the rules of the `sentence` reader apply."""
        name, direction = self._names[span]
        if is_generic(name):
            names = {at: known for at, (known, _) in self._names.items()}
            before = self._sentences[number - 2] if number > 1 else None
            scene = Scene(self._recording.document, self._sentences[number - 1], before, names)
            self._names[span] = with_subject(span, scene, [names[other]]), direction

    def _record_value(self, entry: schema.ValueEntry) -> None:
        phrase = self._locate(entry.of, entry.sentence, entry.expected)
        if phrase is None:
            return
        seen = self._recording.observe(phrase, self._names)
        if entry.value and parse_setting(entry.value).value is not None:
            places = find_phrase(entry.value, self._text, Span(seen.start or 0, seen.end or 0))
            if any(_is_whole_figure(place, self._text) for place in places):
                level = parse_setting(entry.value)
                seen = replace(seen, value=level.value, unit=level.unit)
            else:
                self._recording.dropped["a value is not in the text"] += 1
        self._recording.add_observation(replace(seen, context=entry.context or seen.context), 0)

    def _record_formula(self, effect: str, formula: str, quote: str) -> None:
        causes = {name_key(c.cause): c.cause for c in self._recording.claims if c.effect == effect}
        references = formula_references(formula)
        constants = set(_NUMBER.findall(rewrite_formula(formula, lambda _: "")))
        try:
            parse_formula(formula)
        except InputError:
            references = []
        in_text = constants <= set(_NUMBER.findall(quote.replace(",", "")))
        if not (references and in_text and all(name_key(name) in causes for name in references)):
            self._recording.dropped["a formula is not borne out by the text"] += 1
            return
        known = self._recording.definitions.get(effect) or Definition(
            effect, self._recording.document.id
        )
        own = rewrite_formula(formula, lambda name: causes[name_key(name)])
        self._recording.definitions[effect] = replace(known, formula=own)

    def _locate(
        self, mention: schema.Mention, number: int, expected: bool, taken: Span | None = None
    ) -> Phrase | None:
        """Find a phrase in or near its sentence, and settle its name."""
        order = sorted(range(len(self._sentences)), key=lambda i: abs(i - number + 1))
        near = [self._sentences[i] for i in order if abs(i - number + 1) <= _REACH]
        places = [at for within in near for at in find_phrase(mention.phrase, self._text, within)]
        if not places or not 1 <= number <= len(self._sentences):
            self._recording.dropped["its words are not in the text"] += 1
            return None
        span = next((at for at in places if not (taken and at.overlaps(taken))), places[0])
        phrase = Phrase(
            span, None if mention.direction == "unknown" else mention.direction, expected
        )
        if self._is_grounded(mention.name):
            self._names[span] = without_direction(" ".join(mention.name.split()), phrase.direction)
        else:
            self._names[span] = neutral_name(phrase, self._text)
        return phrase

    def _is_grounded(self, name: str) -> bool:
        """A name may reword its phrase, but must have a word of the passage or be on the map."""
        passage = Span(self._sentences[0].start, self._sentences[-1].end).of(self._text).casefold()
        stems = (word[:4] for word in _TELLING_WORD.findall(name.casefold()))
        return name_key(name) in self._offered or any(stem in passage for stem in stems)


def _is_whole_figure(place: Span, text: str) -> bool:
    """The text's "1,500" does not bear out 500, nor its "3 million" 3."""
    return not (_FIGURE_BEGUN.match(text, place.start) or _FIGURE_GOES_ON.match(text, place.end))


def record_glossary(
    recording: Recording, glossary: schema.Glossary | schema.PassageReading
) -> None:
    """Keep the descriptions of names that are in claims, and the confounders."""
    names = recording.claimed_names()
    for entry in glossary.variables:
        if name := names.get(name_key(without_direction(entry.name, None)[0])):
            values = tuple(entry.values) if entry.values and entry.type == "category" else None
            described = Definition(
                name, recording.document.id, entry.description or None, entry.type, values
            )
            recording.definitions.setdefault(name, described)
    for confounder in glossary.confounders:
        recording.add_confounder(confounder.name, confounder.description, confounder.affects)
