"""The `sentence` reader: the gate screens each sentence, and the model reads those that pass.

A small model lists a sentence's claims badly, but it can check one. So the gate proposes, and a
small model's one-token check is weighed with the gate's own odds. The model lists the claims
itself where the gate cannot judge, where it senses a claim but finds no pair, and always if the
model is a capable one.
"""

from collections.abc import Iterable
from dataclasses import replace

from causal_cartographer.core.evidence import Document, Evidence
from causal_cartographer.core.names import is_generic
from causal_cartographer.errors import ModelSetupError
from causal_cartographer.extraction.findings import Finding, Phrase
from causal_cartographer.extraction.gate import Gate, Screening
from causal_cartographer.extraction.neutral_names import neutral_name
from causal_cartographer.extraction.odds import to_log_odds, to_probability
from causal_cartographer.extraction.passage_checks import record_glossary
from causal_cartographer.extraction.passage_schema import Glossary
from causal_cartographer.extraction.recording import Recording
from causal_cartographer.extraction.retrieval import CHARACTERS_PER_TOKEN
from causal_cartographer.extraction.sentence_claims import list_claims
from causal_cartographer.extraction.sentences import Span
from causal_cartographer.extraction.subjects import Scene, with_subject
from causal_cartographer.extraction.windows import Window, windows
from causal_cartographer.models.backend import DEFAULT_IDENTITY
from causal_cartographer.models.model import Model
from causal_cartographer.models.prompts import load_prompt

# Chosen on training sections that the gate had not seen.
_WORTH_CHECKING = 0.2
_BEYOND_DOUBT = 0.98  # the embedded model hardly ever turns these, so it is not asked
_SENSED = 0.9
_PASSES = 0.1
_CHECK_WEIGHT = 0.8
_CHAT_BIAS, _LIST_BIAS = -2.4, -0.9  # a model leans to yes, and further in chat turns
_UNSCREENED = 0.8
_LISTED_CONFIDENCE = 0.6
_MOST_CONFIDENCE = 0.9  # of the claims that the gate is surest of, one in ten is still wrong
_CLAIMS_AT_ONCE = 6
_TOKENS_PER_CHECK, _NEW_TOKENS_PER_CHECK = 70, 29


class SentenceReader:
    name = "sentence"

    def __init__(self, gate: Gate, describe: bool = False) -> None:
        self._gate = gate
        self._describe = describe

    def read(self, document: Document, model: Model) -> Evidence:
        if model.is_none:
            raise ModelSetupError("Reading documents needs a model. Leave out `--model none`.")
        recording, text = Recording(document, self.name), document.text
        before: Span | None = None
        findings: list[Finding] = []
        named_before: dict[Span, str] = {}
        for window in windows(text):
            screening = self._gate.screen(text, window)
            findings = _without_shortcuts(_findings(recording, window, screening, model), findings)
            phrases = screening.phrases if screening else ()
            ends = [end for finding in findings for end in (finding.cause, finding.effect)]
            names = {phrase.span: neutral_name(phrase, text) for phrase in (*phrases, *ends)}
            own = {span: name for span, (name, _) in names.items()}
            scene = Scene(document, window.sentence, before, named_before | own)
            own |= _with_subjects(scene, findings)
            names = {span: (own[span], names[span][1]) for span in names}
            for finding in findings:
                recording.add_claim(finding, names)
            for phrase in phrases:
                if _is_lone_value(phrase, window, ends) and not is_generic(names[phrase.span][0]):
                    recording.add_observation(recording.observe(phrase, names), rank=2)
            before, named_before = window.sentence, own
        if self._describe:
            _describe(recording, model)
        return recording.evidence()

    def estimate_tokens(self, document: Document) -> tuple[int, int]:
        """Scaled from runs on Beige Book sections. Each check repeats a prefix that engines
        cache, and only the new tokens are counted."""
        tokens = len(document.text) // CHARACTERS_PER_TOKEN
        checks = tokens // _TOKENS_PER_CHECK + 1
        described = tokens // 2 if self._describe else 0
        return _NEW_TOKENS_PER_CHECK * checks + described, checks + described


def _findings(
    recording: Recording, window: Window, screening: Screening | None, model: Model
) -> list[Finding]:
    text = recording.document.text
    if screening is not None:
        candidates = [each for each in screening.candidates if _likelihood(each) >= _WORTH_CHECKING]
        if model.backend.is_small and (candidates or screening.causal < _SENSED):
            checked = (_checked(each, text, window, model) for each in candidates)
            return [each for each in checked if _likelihood(each) >= 0.5]
        if not candidates and screening.causal < _PASSES:
            return []
    listed = list_claims(text, window.span, model, recording.dropped)
    own = [each for each in listed if each.span.overlaps(window.sentence)]
    if screening is None and model.backend.is_small:
        # No gate has passed this sentence, and a small model finds a claim in almost any.
        unsure = (replace(each, confidence=_UNSCREENED) for each in own)
        own = [each for each in unsure if _likelihood(_checked(each, text, window, model)) >= 0.5]
    return [replace(each, confidence=_LISTED_CONFIDENCE) for each in own]


def _checked(candidate: Finding, text: str, window: Window, model: Model) -> Finding:
    likelihood = _likelihood(candidate)
    if likelihood < _BEYOND_DOUBT or not model.backend.identity.startswith("local:"):
        sentence, cause, effect = (
            " ".join(span.of(text).split())
            for span in (window.span, candidate.cause.span, candidate.effect.span)
        )
        question = f'Text: {sentence}\nClaim: "{cause}" affects "{effect}"'
        prompt = replace(load_prompt(__package__, "claim_check"), as_list=True)
        said = model.choose(replace(prompt, user=question, choices=("yes", "no"), max_tokens=4))
        yes = said.probabilities["yes"] if said.probabilities else (0.0, 0.97)[said.choice == "yes"]
        gate_says, model_says = (to_log_odds(each, least=1e-3) for each in (likelihood, yes))
        bias = _LIST_BIAS if model.backend.identity == DEFAULT_IDENTITY else _CHAT_BIAS
        likelihood = to_probability(gate_says + _CHECK_WEIGHT * model_says + bias)
    return replace(candidate, confidence=round(min(likelihood, _MOST_CONFIDENCE), 2))


def _without_shortcuts(findings: list[Finding], earlier: list[Finding]) -> list[Finding]:
    """Drop the weaker of two opposite claims, and A to C where the chain has A to B to C."""
    kept: dict[tuple[Span, Span], Finding] = {}
    for finding in sorted(findings, key=_likelihood, reverse=True):
        if (finding.effect.span, finding.cause.span) not in kept:
            kept[finding.cause.span, finding.effect.span] = finding
    steps = kept.keys() | {(finding.cause.span, finding.effect.span) for finding in earlier}
    return [
        finding
        for (cause, effect), finding in kept.items()
        if not any(start == cause and (middle, effect) in steps for start, middle in steps)
    ]


def _with_subjects(scene: Scene, findings: Iterable[Finding]) -> dict[Span, str]:
    partners: dict[Span, list[str]] = {}
    for finding in findings:
        for end, other in ((finding.cause, finding.effect), (finding.effect, finding.cause)):
            partners.setdefault(end.span, []).append(scene.names[other.span])
    return {
        span: with_subject(span, scene, others)
        for span, others in partners.items()
        if is_generic(scene.names[span])
    }


def _is_lone_value(phrase: Phrase, window: Window, ends: list[Phrase]) -> bool:
    in_claim = any(phrase.span.overlaps(end.span) for end in ends)
    return window.sentence.holds(phrase.span) and not in_claim


def _describe(recording: Recording, model: Model) -> None:
    """One more call for each few claims, for descriptions and confounders."""
    claims = recording.claims
    for start in range(0, len(claims), _CLAIMS_AT_ONCE):
        some = claims[start : start + _CLAIMS_AT_ONCE]
        text = " ".join(" ".join(dict.fromkeys(claim.quote or "" for claim in some)).split())
        links = "; ".join(f"{claim.cause} -> {claim.effect}" for claim in some)
        names = "; ".join(dict.fromkeys(end for c in some for end in (c.cause, c.effect)))
        question = f"Text: {text}\nLinks: {links}\nVariables: {names}"
        request = replace(load_prompt(__package__, "glossary"), user=question, max_tokens=1200)
        glossary = model.fill(request, Glossary)
        record_glossary(recording, glossary)
        for link in glossary.links:
            recording.describe_link(link.cause, link.effect, link.description, link.context)


def _likelihood(finding: Finding) -> float:
    return finding.confidence or 0.0
