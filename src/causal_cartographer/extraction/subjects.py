"""Give a bare "demand" or "costs" its subject from the passage. Merged as they stand, such names
would become false hubs that join every sector to every other."""

import json
import re
from collections.abc import Collection
from dataclasses import replace

from causal_cartographer.core.evidence import Document
from causal_cartographer.core.names import is_generic, name_key
from causal_cartographer.extraction.neutral_names import without_direction
from causal_cartographer.extraction.sentences import Span
from causal_cartographer.models.model import Model
from causal_cartographer.models.prompts import load_prompt

_NO_SUBJECT = frozenset(
    """a an the of in on at to for from by with and or but as that this these those it its their
    they he she we his her our some many most several few one other others all both each is are was
    were be been being has have had will would could may might not no than more less also however
    while because due since after before over about into out up down which who where when there
    said say says contact contacts firm firms company companies respondents report reports
    district summary year years month months week weeks quarter period percent none""".split()
)
_WORD = re.compile(r"[^\W\d_][\w-]*|[^\w\s]")


def subject_of(
    name: str, document: Document, context: Span, others: Collection[str], model: Model
) -> str | None:
    """The words that say what `name` is of. They come from the title or from `context`, and
    never from `others`, the names at the far end of its claims."""
    title = " ".join((document.title or "").split())[:120]
    text = " ".join(context.of(document.text).split())
    barred = {name_key(word) for other in (name, *others) for word in _WORD.findall(other)}
    options = _options(text, barred) | _options(title, set())
    if not options:
        return None
    heading = f"Title: {title}\n" if title else ""
    request = replace(
        load_prompt(__package__, "subject"),
        user=f'{heading}Text: {text}\n"{name}" of what?',
        grammar="root ::= "
        + " | ".join(json.dumps(o, ensure_ascii=False) for o in sorted({*options, "none"})),
        max_tokens=24,
    )

    def parse(reply: str) -> str | None:
        answer = reply.strip(" \n.\"'").lower()
        if answer != "none" and answer not in options:
            raise ValueError("it must be one or two nouns of the text, or none")
        return options.get(answer)

    return model.ask(request, parse)


def _options(text: str, barred: set[str]) -> dict[str, str]:
    """Single words and pairs that could be a subject: lower-cased, each with its form in a name."""
    words = _WORD.findall(text)
    usable = [_can_be_subject(word) and name_key(word) not in barred for word in words]
    runs = [
        " ".join(word if word.isupper() else word.lower() for word in words[start : start + size])
        for start in range(len(words))
        for size in (1, 2)
        if all(usable[start : start + size])
    ]
    return {run.lower(): run for run in runs}


def _can_be_subject(word: str) -> bool:
    lower = word.lower()
    is_direction = without_direction(f"{lower} x", None)[0] == "x"
    is_verb_or_adverb = len(lower) > 4 and lower.endswith(("ed", "ly")) and lower != "supply"
    plain = len(lower) > 1 and lower not in _NO_SUBJECT
    return plain and not (is_direction or is_verb_or_adverb or is_generic(lower))
