import pytest

from causal_cartographer.extraction import readers
from support.gate import PatternGate


@pytest.fixture
def pattern_gate(monkeypatch):
    monkeypatch.setattr(readers, "EnglishGate", PatternGate)
