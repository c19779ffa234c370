import json
from collections import Counter

import pytest

from causal_cartographer.core.evidence import Definition
from causal_cartographer.evaluation.dataset import Recipe, build_dataset
from causal_cartographer.evaluation.items import read_dataset
from causal_cartographer.models.model import Model
from causal_cartographer.reasoning.causal_cot import causal_cot
from causal_cartographer.reasoning.ctg_reason import ctg_reason
from support import ScriptedBackend, atlas_json, make_graph
from support.benchmarks import read_lines, world

LABEL_TEXT = (
    "Zebra demand lifted the price this month. Dealers in the north spoke of long queues, "
    "and most of them expect the brisk trade to go on until the end of the summer."
)
FACTUAL_TEXT = "Quagga supply held still, and so did the price. It also kept storage flat."
THIRD_TEXT = "Okapi supply weighed on the price."


def said(world_id, quote, sign, **more):
    return {"world": world_id, "quote": quote, "sign": sign, **more}


def market(extra_worlds=()):
    zebra = "Zebra demand lifted the price this month."
    links = [
        {
            "cause": "demand",
            "effect": "price",
            "evidence": [
                said("label", zebra, 1, description="zebra description", effect_direction="up"),
                said("reprint", "Dealers in the north spoke of long queues", 1, context="zebra"),
                said("digest", zebra, 1),
            ],
        },
        {
            "cause": "supply",
            "effect": "price",
            "evidence": [
                said("fact", "Quagga supply held still", -1, cause_direction="flat"),
                said("third", THIRD_TEXT, -1),
            ],
        },
        {
            "cause": "supply",
            "effect": "storage",
            "evidence": [said("fact", "It also kept storage flat.", 1, description="quagga")],
        },
    ]
    worlds = [
        world("fact", FACTUAL_TEXT, demand="down", supply="flat", price="down", storage="flat"),
        world("label", LABEL_TEXT, demand="up", supply="flat", price="up"),
        world("reprint", LABEL_TEXT.replace("long queues,", "long queues, we hear,")),
        world("digest", f"Other news came first, at some length, and then this. {zebra}"),
        world("third", THIRD_TEXT),
        *extra_worlds,
    ]
    variables = [{"name": "price", "aliases": ["zebra prices"], "description": "zebra cost"}]
    return atlas_json(links, worlds, variables)


def market_query(kind, **options):
    data = market()
    graph = make_graph(data["links"], data["worlds"], data["variables"])
    definitions = [Definition("price", "label", "zebra cost")]
    queries = build_dataset(graph, Recipe(size=None, kind=kind, **options), definitions).queries
    return next(q for q in queries if q.label_world == "label" and q.target == "price")


@pytest.mark.parametrize("kind", ["counterfactual", "observation"])
def test_nothing_from_the_label_world_or_its_reprints_is_shown(kind):
    item = market_query(kind)
    shown = json.dumps(item.query.graph).casefold()
    assert not any(word in shown for word in ("zebra", "dealers", "reprint", "digest"))
    assert item.graph.links["demand", "price"].sign is None and not item.is_signed
    assert item.graph.links["supply", "price"].sign == -1 and "okapi" in shown


def test_a_hidden_value_is_in_no_value_quote_or_direction():
    item = market_query("counterfactual")
    assert item.query.hidden == ("supply",)
    assert set(item.graph.worlds["fact"].values) == {"demand", "price", "storage"}
    shown = json.dumps(item.query.graph).casefold()
    assert not any(word in shown for word in ("quagga", "it also", "direction"))
    assert item.graph.links["supply", "storage"].sign == 1


def test_no_prompt_holds_a_withheld_word():
    item = market_query("counterfactual")
    backend = ScriptedBackend(lambda request: (request.choices or ["Answer: up"])[0])
    for reasoner in (ctg_reason, causal_cot):
        assert reasoner(item.graph, item.query, Model(backend)).status == "answered"
    prompts = " ".join(request.user for request in backend.requests).casefold()
    assert "okapi" in prompts and "zebra" not in prompts and "quagga" not in prompts


def test_an_observation_query_shows_the_blanket_alone():
    item = market_query("observation")
    assert set(item.graph.worlds["label"].values) == {"demand", "supply"}
    assert item.factual is None and item.expected.trend == "up"


def test_the_shared_values_can_be_shown():
    hiding, showing = (market_query("counterfactual", show_shared=s) for s in (False, True))
    assert (hiding.identifiable, showing.identifiable) == ("unknown", "yes")
    assert showing.graph.worlds["fact"].facts["supply"].trend == "flat"


def test_setting_a_variable_that_the_world_leaves_out_is_not_contrary_to_fact(imported):
    worlds = [
        world("silent", s="up", t="up"),
        *(world(w, x=w, s="up", t=w) for w in ("up", "down")),
    ]
    built = imported(atlas_json([("x", "t"), ("s", "t")], worlds)).dataset(size=None)
    contrary = {item.query.world for item in built.queries if item.is_contrary}
    assert contrary == {"up", "down"} and built.to_json()["kind"]["counterfactual"] == 4


def test_the_target_is_asked_for_in_the_type_of_its_label():
    worlds = [world("rose", x="up", t="up"), world("happened", x="up", t=True)]
    queries = build_dataset(make_graph([("x", "t")], worlds), Recipe()).queries
    types = {item.label_world: item.graph.variables["t"].type for item in queries}
    assert types == {"rose": "trend", "happened": "boolean"}


def test_formulas_decide_whether_a_query_is_identifiable():
    variables = [{"name": name, "type": "boolean"} for name in "xs"]
    variables.append({"name": "t", "type": "boolean", "formula": "{x} and {s}"})
    worlds = [world(str(x), x=x, s=True, t=x) for x in (False, True)]
    built = build_dataset(make_graph([], worlds, variables), Recipe(kind="counterfactual"))
    marks = {item.query.world: item.identifiable for item in built.queries}
    assert marks == {"False": "no", "True": "yes"}


def crowded():
    """One target in many worlds, nearly always up, and four targets in two worlds each."""
    links = [(f"{cause}{i}", f"t{i}", 1) for i in range(5) for cause in "xs"]
    worlds = [world(f"hub{n}", x0="up", s0="flat", t0="up") for n in range(40)]
    worlds += [
        world(f"{i}{way}", **{f"x{i}": way, f"s{i}": "flat", f"t{i}": way})
        for i in range(5)
        for way in ("up", "down")
    ]
    return atlas_json(links, worlds)


def test_a_sample_is_balanced_over_kind_answer_and_target(imported):
    queries = imported(crowded()).dataset(size=20).queries
    cells = Counter((item.kind, item.expected.trend, item.target) for item in queries)
    assert len(cells) == 20


def test_the_seed_decides_the_file(imported, ctg, tmp_path):
    imported(crowded())
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert ctg("dataset", "--out", name, "--size", 12, "--seed", seed).status == 0
    first, again, other = ((tmp_path / name).read_bytes() for name in "abc")
    assert first == again != other


def test_the_quota_is_not_filled_and_the_funnel_says_why(imported, ctg, tmp_path):
    imported(market([world("apart", demand="flat", supply="up", price="flat")]))
    done = ctg("dataset", "--out", "d.jsonl", "--kind", "counterfactual", "--json")
    assert done.json[0]["funnel"]["counterfactual"]["sound"] == 2 and "no more sound" in done.err
    assert "the two worlds agree on no other variable" in ctg("dataset", "--out", "e.jsonl").out
    lines = read_lines(tmp_path / "d.jsonl")
    assert [item.to_json() for item in read_dataset(tmp_path / "d.jsonl")] == lines
    assert len(lines) == 2 and all(line["assumptions"] for line in lines)


def test_a_file_is_answered_without_its_atlas(imported, ctg):
    imported(crowded())
    ctg("dataset", "--out", "d.jsonl", "--size", 6, "--kind", "observation")
    done = ctg("whatif", "--batch", "d.jsonl", "--model", "none", "--json", "--atlas", "absent")
    assert [line["status"] for line in done.json] == ["answered"] * 6


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (["--out", "causal.atlas"], "is an atlas"),
        (["--out", "."], "is a folder"),
        (["--out", "d", "--kind", "other"], "not a kind"),
    ],
)
def test_bad_options_are_refused(imported, ctg, arguments, fault):
    atlas = imported(crowded())
    done = ctg("dataset", *arguments)
    assert done.status == 2 and fault in done.err and atlas.graph.links
