"""How like a text label an answer is: in meaning (cosine) and in wording (BLEU)."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from causal_cartographer.core.values import Setting
from causal_cartographer.evaluation.results import Result
from causal_cartographer.evaluation.scoring import types_of
from causal_cartographer.store.vectors import Floats

Embed = Callable[[Sequence[str]], Floats]


def with_similarity(results: Sequence[Result], embed: Embed) -> list[Result]:
    """No answer scores zero. Embeddings are needed only if some label is text."""
    scored = list(results)
    pairs = {
        position: (_words(result.given), _words(result.item.expected))
        for position, result in enumerate(results)
        if "text" in types_of(result.item.expected)
    }
    if not pairs:
        return scored
    from sacrebleu.metrics.bleu import BLEU

    bleu = BLEU(lowercase=True, effective_order=True)
    texts = sorted({text for pair in pairs.values() for text in pair if text})
    vectors = dict(zip(texts, embed(texts), strict=True))
    for position, (answer, label) in pairs.items():
        cosine = float(vectors[answer] @ vectors[label]) if answer else 0.0
        wording = bleu.sentence_score(answer, [label]).score / 100
        scored[position] = replace(
            scored[position], cosine=round(cosine, 4), bleu=round(wording, 4)
        )
    return scored


def _words(setting: Setting) -> str:
    if setting.value is None:
        return setting.trend or ""
    return str(Setting(value=setting.value, unit=setting.unit))
