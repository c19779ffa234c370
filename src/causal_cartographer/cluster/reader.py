"""The `sentence` reader, with its gate run on a worker: one job for all of a document."""

from dataclasses import dataclass

from causal_cartographer.cluster.remote import Cluster
from causal_cartographer.core.evidence import Document, Evidence
from causal_cartographer.extraction.gate import Screening
from causal_cartographer.extraction.sentence_reader import SentenceReader
from causal_cartographer.extraction.windows import Window
from causal_cartographer.models.model import Model


class ClusterSentenceReader:
    name = SentenceReader.name

    def __init__(self, cluster: Cluster, describe: bool) -> None:
        self._cluster, self._describe = cluster, describe

    def read(self, document: Document, model: Model) -> Evidence:
        gate = _Screened(self._cluster.screen(document.text))
        return SentenceReader(gate, self._describe).read(document, model)

    def estimate_tokens(self, document: Document) -> tuple[int, int]:
        return SentenceReader(_Screened({}), self._describe).estimate_tokens(document)


@dataclass(frozen=True, slots=True)
class _Screened:
    screenings: dict[Window, Screening | None]

    def screen(self, text: str, window: Window) -> Screening | None:
        return self.screenings[window]
