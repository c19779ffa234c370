"""The `document` reader: one structured call for each passage."""

from collections.abc import Sequence
from dataclasses import replace

from causal_cartographer.core.evidence import Document, Evidence
from causal_cartographer.extraction.passage_checks import PassageChecks
from causal_cartographer.extraction.passage_schema import PassageReading
from causal_cartographer.extraction.recording import Recording
from causal_cartographer.extraction.retrieval import CHARACTERS_PER_TOKEN
from causal_cartographer.extraction.sentences import Span, split_passages
from causal_cartographer.models.backend import Request
from causal_cartographer.models.model import Model
from causal_cartographer.models.prompts import load_prompt

PASSAGE_CHARACTERS = 2400
_OUTPUT_PER_INPUT = 3


class DocumentReader:
    name = "document"

    def read(self, document: Document, model: Model) -> Evidence:
        recording = Recording(document, self.name)
        for sentences in split_passages(document.text, PASSAGE_CHARACTERS):
            reading, offered = self._read_passage(passage_request(document, sentences), model)
            PassageChecks(recording, sentences, offered).record(reading)
        return recording.evidence()

    def estimate_tokens(self, document: Document) -> tuple[int, int]:
        passages = split_passages(document.text, PASSAGE_CHARACTERS)
        requests = [passage_request(document, sentences) for sentences in passages]
        read = sum(len(r.system) + sum(len(text) for _, text in r.turns()) for r in requests)
        written = _OUTPUT_PER_INPUT * len(document.text)
        return read // CHARACTERS_PER_TOKEN, written // CHARACTERS_PER_TOKEN

    def _read_passage(self, request: Request, model: Model) -> tuple[PassageReading, set[str]]:
        """The reading, and the names from outside the text that the model was offered."""
        return model.fill(request, PassageReading), set()


def passage_request(document: Document, sentences: Sequence[Span]) -> Request:
    """Sentences are numbered, so that the model cites a quote and never has to copy one."""
    lines = [f"Title: {' '.join(document.title.split())[:200]}"] if document.title else []
    for number, sentence in enumerate(sentences, 1):
        lines.append(f"{number}. {' '.join(sentence.of(document.text).split())}")
    return replace(load_prompt(__package__, "passage"), user="\n".join(lines), max_tokens=3000)
