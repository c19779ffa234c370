import itertools

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from causal_cartographer import Atlas, Document
from causal_cartographer.errors import ModelError
from causal_cartographer.extraction.proposals import NEAREST
from support import ScriptedBackend, WordEmbedder, atlas_json

pytestmark = pytest.mark.usefixtures("pattern_gate")

SYNONYMS = [{"crude", "brent", "spot"}, {"house", "home"}]
NAMES = [f"{kind} oil prices" for kind in ("crude", "brent", "spot", "palm", "olive", "fish")]
NAMES += [
    "prices of crude oil",
    "rural home sales",
    "rural house sales",
    "urban home sales",
    "rain",
]
numbers = itertools.count()


def judge(request):
    if request.user.startswith("Text:"):
        return "yes"
    first, second = (set(name.split()) for name in request.user.split(" / "))
    return "yes" if any(first ^ second <= words for words in SYNONYMS) else "no"


def document(cause, effect):
    return Document(f"{cause} > {effect}", f"Higher {cause} raised {effect}.")


def new_atlas(script=judge):
    return Atlas.open(f"{next(numbers)}.atlas", ScriptedBackend(script))


documents = st.lists(
    st.permutations(NAMES).map(lambda names: document(*names[:2])),
    min_size=2,
    max_size=6,
    unique_by=lambda d: d.id,
)
reusing_fixtures = settings(max_examples=15, suppress_health_check=list(HealthCheck))


@reusing_fixtures
@given(documents, st.randoms())
def test_any_order_of_the_same_documents_gives_the_same_export(given_documents, rng):
    with new_atlas() as together, new_atlas() as one_by_one:
        together.add(given_documents)
        for each in rng.sample(given_documents, len(given_documents)):
            one_by_one.add(each)
        assert together.export() == one_by_one.export()


@reusing_fixtures
@given(documents)
def test_adding_then_removing_a_document_restores_the_export(given_documents):
    with new_atlas() as atlas:
        atlas.add(given_documents[1:])
        before = atlas.export()
        atlas.add(given_documents[0])
        assert atlas.export() != before
        atlas.remove(given_documents[0].id)
        assert atlas.export() == before


@pytest.mark.parametrize("how", ["remove", "replace"])
def test_a_document_that_goes_leaves_no_word_in_the_file(how):
    with new_atlas() as atlas:
        atlas.add(document("rain", NAMES[0]), Document("w", "Higher zebra oil prices cut quaggas."))
        atlas.search("oil")
        assert b"zebra" in atlas.path.read_bytes()
        if how == "remove":
            atlas.remove("w")
        else:
            atlas.add(Document("w", "Higher rain cut picnics."), replace=True)
        assert not any(word in atlas.path.read_bytes() for word in (b"zebra", b"quagga"))


def test_the_names_of_other_documents_are_not_embedded_again_after_a_removal():
    class Counting(WordEmbedder):
        def embed(self, texts):
            embedded.extend(texts)
            return super().embed(texts)

    embedded = []
    with new_atlas() as atlas:
        atlas.add(document("rain", NAMES[0]), Document("w", "Higher snow cut picnics."))
        atlas.search("oil")
        atlas.remove("w")
    with Atlas.open(atlas.path, "none", embeddings=Counting()) as atlas:
        assert len(atlas.search("oil").hits) == 2
    assert embedded == ["oil"]


def test_names_that_differ_in_their_light_words_are_left_to_the_model():
    with new_atlas() as atlas:
        atlas.add([document("rain", name) for name in ("grain stock levels", "grain stock market")])
        assert len(atlas.graph.variables) == 3


def test_synonyms_merge_and_namesakes_do_not():
    with new_atlas() as atlas:
        atlas.add([document("rain", name) for name in NAMES[7:10]])
        assert atlas.graph.variables["rural home sales"].aliases == ("rural house sales",)
        assert atlas.graph.links["rain", "rural home sales"].support == 2
        assert "urban home sales" in atlas.graph.variables


def test_a_model_that_says_yes_to_everything_cannot_chain_across_a_guard():
    with new_atlas(lambda request: "yes") as atlas:
        names = ["motor van sales", "light motor sales", "light motor van sales"]
        atlas.add([document("rain", name) for name in names])
        assert atlas.graph.variable(names[0]) != atlas.graph.variable(names[2])
        assert len(atlas.graph.variables) == 3


def test_an_acronym_is_proposed_though_no_cosine_sees_it():
    with new_atlas(lambda request: "yes") as atlas:
        atlas.add([document("snow", "GDP"), document("snow", "gross domestic product")])
        assert atlas.graph.variables["GDP"].aliases == ("gross domestic product",)


def test_a_pair_that_the_model_fails_on_stays_apart_until_the_next_run():
    def failing(request):
        return judge(request) if request.user.startswith("Text:") else ModelError("No.")

    given_documents = [document("rain", name) for name in NAMES[:2]]
    with Atlas.open("a.atlas", ScriptedBackend(failing)) as atlas:
        assert atlas.add(given_documents).pending_merges == 1
        assert len(atlas.graph.variables) == 3
    with Atlas.open("a.atlas", ScriptedBackend(judge)) as atlas:
        assert atlas.add(given_documents).pending_merges == 0
        assert len(atlas.graph.variables) == 2


def test_a_new_name_costs_a_bounded_number_of_calls(imported):
    backend = ScriptedBackend(judge)
    crowd = [(f"{a}{b} oil prices", "rain") for a in "abcdef" for b in "ghijkl"]
    atlas = imported(atlas_json(crowd), backend)
    atlas.add(document("rain", "palm oil prices"))
    assert sum(" / " in request.user for request in backend.requests) == NEAREST
    assert len(atlas.graph.variables) == len(crowd) + 2
