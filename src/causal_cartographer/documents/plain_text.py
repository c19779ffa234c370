"""Plain text."""

from causal_cartographer.documents.decoding import read_text
from causal_cartographer.documents.inputs import OpenFile
from causal_cartographer.documents.prose import Block, Prose


def read_plain_text(file: OpenFile) -> Prose:
    return Prose([Block(read_text(file))])
