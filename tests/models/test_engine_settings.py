import os
import sys

import pytest

from causal_cartographer.errors import ModelUnavailableError
from causal_cartographer.models.engine_settings import library


def test_an_engine_that_cannot_be_imported_names_the_fix(monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    with pytest.raises(ModelUnavailableError, match="Reinstall xllamacpp, or choose a hosted"):
        library.__wrapped__()


@pytest.mark.parametrize("own", [{}, {"GOMP_SPINCOUNT": "7"}, {"OMP_WAIT_POLICY": "active"}])
def test_loading_the_engine_leaves_the_environment_as_it_was(monkeypatch, own):
    monkeypatch.setattr(os, "environ", dict(own))
    library.__wrapped__()
    assert os.environ == own
