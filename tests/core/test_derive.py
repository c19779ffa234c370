from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer import InputError
from causal_cartographer.core.derive import derive
from causal_cartographer.core.edit_log import check_edit, edit_log
from causal_cartographer.core.evidence import Definition, Evidence, Verdict
from causal_cartographer.core.naming import Naming
from causal_cartographer.core.scope import Scope
from causal_cartographer.store.atlas_json import graph_to_json
from support.readings import any_edit, any_evidence, edited, reading, together

wishes = st.lists(any_edit(), min_size=4, max_size=12)


@given(any_evidence(), wishes, st.randoms())
def test_any_order_of_the_same_evidence_gives_the_same_graph(evidence, wishes, rng):
    evidence = edited(evidence, wishes)
    parts = ("sources", "definitions", "claims", "verdicts")
    mixed = {p: rng.sample(getattr(evidence, p), len(getattr(evidence, p))) for p in parts}
    # Within one world, the order of values is the reader's ranking, and so part of the evidence.
    mixed["observations"] = sorted(evidence.observations, key=lambda s: s.world, reverse=True)
    assert graph_to_json(derive(replace(evidence, **mixed))) == graph_to_json(derive(evidence))


@given(any_evidence())
def test_same_verdicts_never_chain_across_a_different_one(evidence):
    evidence.definitions.clear()
    naming = Naming(evidence)
    for verdict in evidence.verdicts:
        if verdict.same is False and naming.locate(verdict.first):
            assert naming.locate(verdict.first) != naming.locate(verdict.second)


def test_the_surest_verdict_wins_and_a_pending_pair_stays_apart():
    verdicts = [
        Verdict("a", "b", True, 0.8),
        Verdict("b", "c", True, 0.9),
        Verdict("a", "c", False),
        Verdict("a", "d", None),
    ]
    graph = derive(
        together(reading("w", [("a", "b", 1), ("c", "d", 1)]), Evidence(verdicts=verdicts))
    )
    assert {name: v.aliases for name, v in graph.variables.items()} == {
        "a": (),
        "b": ("c",),
        "d": (),
    }


@given(any_evidence())
def test_imported_names_are_never_merged_with_one_another(evidence):
    assert {each.name for each in evidence.definitions} <= derive(evidence).variables.keys()


@given(any_evidence(), wishes, st.data())
def test_no_edits_lose_a_name_or_break_the_graph(evidence, wishes, data):
    evidence = edited(evidence, wishes)
    for edit in evidence.edits:
        check_edit(edit)
    if evidence.edits and data.draw(st.booleans()):
        del evidence.edits[data.draw(st.integers(0, len(evidence.edits) - 1))]
    gone = data.draw(st.sampled_from(["w1", "none"]))
    evidence.sources = [source for source in evidence.sources if source.document.id != gone]
    evidence.claims = [claim for claim in evidence.claims if claim.world != gone]
    evidence.observations = [seen for seen in evidence.observations if seen.world != gone]

    graph, naming = derive(evidence), Naming(evidence)
    for claim in evidence.claims:
        for end in (claim.cause, claim.effect):
            assert naming.locate(end, claim.world)[0] in graph.variables
    assert {end for ends in graph.links for end in ends} <= graph.variables.keys()
    assert {name for w in graph.worlds.values() for name in w.values} <= graph.variables.keys()
    assert len(edit_log(evidence)) == len(evidence.edits)


@given(any_evidence(), wishes)
def test_the_latest_edit_always_takes_effect(evidence, wishes):
    for wish in wishes:
        before, evidence = evidence, edited(evidence, [wish])
        if evidence is not before:
            assert_in_force(evidence.edits[-1], before, evidence)


def assert_in_force(edit, before, after):
    graph, naming, old = derive(after), Naming(after), Naming(before)
    name, detail = edit.subject[0], edit.detail
    ends = (name, *edit.other[:1])
    match edit.kind:
        case "merge":
            sense = -1 if "inverse" in detail else 1
            assert naming.locate(edit.other[0]) == (name, sense)
        case "split":
            assert {name, detail.get("name", edit.other[0])} <= graph.variables.keys()
        case "rename":
            assert naming.locate(name)[0] == detail["name"]
        case "reject":
            assert ends not in graph.links
        case "link" | "sign":
            assert graph.links[ends].sign == detail.get("sign", graph.links[ends].sign)
        case "value":
            seen = graph.worlds[detail["world"]].values.get(name)
            assert (seen.setting.to_json() if seen else {}) == detail["setting"]
        case "formula":
            assert graph.variables[name].formula == detail["formula"]
    if edit.kind not in ("split", "merge"):
        assert old.own_names.keys() - {name} <= graph.variables.keys()
        for names in old.own_names.values():
            for pair in combinations(names, 2):
                assert len(naming.variables_of(pair)) == 1


def test_a_scope_hides_evidence_but_keeps_names():
    early = reading("w1", [("demand", "Oil Prices", -1)], date="2019-12-31", desk="energy")
    late = [reading(w, [("demand", "oil price", 1)], date="2020-01") for w in ("w2", "w3")]
    late[0].definitions.append(Definition("oil price", "w2", "said later"))
    evidence = together(early, *late)
    for scope in (Scope(until="2019"), Scope(where=(("Desk", "ENERGY"),))):
        graph = derive(evidence, scope)
        assert graph.links["demand", "oil price"].sign == -1
        assert graph.variables["oil price"].description is None
    assert not derive(evidence, Scope(since="2020", min_support=3)).links
    with pytest.raises(InputError, match="Dates run from 2019-12-31 to 2020-01"):
        derive(evidence, Scope(since="2021"))


@pytest.mark.parametrize("period", ["yesterday", "20", "2020-13", "2020-02-30", "1/2/2020", "0000"])
def test_a_period_must_be_a_date(period):
    with pytest.raises(InputError, match="not a date"):
        Scope(since=period)


def test_a_period_cannot_end_before_it_starts():
    assert Scope(since="2020-06", until="2020").limits_worlds
    with pytest.raises(InputError, match="Swap"):
        Scope(since="2021", until="2020-12")
