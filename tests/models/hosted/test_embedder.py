import numpy as np
import pytest

from causal_cartographer import Atlas
from causal_cartographer.errors import BudgetError, ModelUnavailableError
from causal_cartographer.models.backend import Request
from causal_cartographer.models.specs import ModelOptions, make_backend, make_embedder
from support import atlas_json
from support.model_server import Answer, failure


def vectors(rows, tokens=5):
    data = [{"object": "embedding", "index": n, "embedding": row} for n, row in enumerate(rows)]
    usage = {"prompt_tokens": tokens, "total_tokens": tokens}
    return Answer({"object": "list", "model": "m", "data": data, "usage": usage})


@pytest.mark.parametrize("spec", ["openai:text-embedding-3-small", "ollama:all-minilm", "my-model"])
def test_texts_become_unit_vectors_in_order_and_in_batches(server, spec):
    server.script = lambda body: vectors([[float(len(text)), 1.0] for text in body["input"]])
    texts = ["", *("x" * n for n in range(1, 200))]
    found = make_embedder(spec, ModelOptions(server.url)).embed(texts)
    assert found.dtype == np.float32
    assert np.linalg.norm(found, axis=1) == pytest.approx(1)
    assert found[:, 0] / found[:, 1] == pytest.approx([1, *range(1, 200)])
    assert [request.path for request in server.requests] == ["/v1/embeddings"] * 2


def test_no_texts_need_no_call_and_faults_are_retried(server):
    server.script = [failure(503), vectors([[3.0, 4.0]])]
    embedder = make_embedder("my-model", ModelOptions(server.url))
    assert len(embedder.embed([])) == len(server.requests) == 0
    assert embedder.embed(["rent"])[0] == pytest.approx([0.6, 0.8])


@pytest.mark.parametrize("rows", [[[1.0, 2.0]], [[0.0], [1.0]], [[], []]])
def test_unusable_vectors_are_refused(server, rows):
    server.script = [vectors(rows)]
    with pytest.raises(ModelUnavailableError, match="one usable vector for each text"):
        make_embedder("my-model", ModelOptions(server.url)).embed(["rent", "wage"])


def test_embeddings_share_the_budget_with_the_language_model(server):
    server.script = [vectors([[1.0]], tokens=900)]
    options = ModelOptions(server.url, max_tokens=1000)
    make_embedder("my-model", options).embed(["rent"])
    backend = make_backend("my-model", options)
    with pytest.raises(BudgetError, match="900 tokens used"):
        backend.complete(Request("Be brief.", "Rents?"))
    backend.close()


def test_the_atlas_counts_what_hosted_embeddings_used(server, imported):
    server.script = lambda body: vectors([[1.0, 2.0]] * len(body["input"]), tokens=1000)
    path = imported(atlas_json([("rent", "moves")])).path
    with Atlas.open(path, embeddings="openai:text-embedding-3-small", base_url=server.url) as atlas:
        atlas.within().search("housing")
    assert atlas.usage.calls == len(server.requests) > 0
    assert atlas.usage.input_tokens == 1000 * len(server.requests)
    assert atlas.usage.cost > 0
