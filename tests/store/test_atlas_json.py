import json
import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_cartographer import Atlas, InputError
from causal_cartographer.core.evidence import Evidence
from causal_cartographer.documents.inputs import Upload
from causal_cartographer.store.atlas_json_import import evidence_from_json
from support import atlas_json
from support.readings import any_edit, any_evidence, any_reading, atlas_of, edited, reading

texts = st.text(max_size=8)
names = st.sampled_from(["a", "A", "a ", "as", "=b", 'c"\n\x00\x9b']) | texts.filter(str.strip)
numbers = st.integers(-(10**20), 10**20) | st.floats(-1e300, 1e300)
scalars = st.booleans() | numbers | texts
signs = st.sampled_from([1, -1, None])
world_ids = st.sampled_from(["w1", "w2", "w3"])


def entry(required=None, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


evidence_entries = entry(
    world=world_ids,
    origin=st.sampled_from(["assumed", "manual", "imported"]),
    sign=signs,
    description=texts,
    confidence=st.floats(0, 1),
)
links = entry(
    {"cause": names, "effect": names},
    sign=signs,
    support=st.integers(0, 9),
    belief=st.floats(0, 1),
    description=texts,
    strength=st.just("weak") | st.floats(-9, 9),
    evidence=st.lists(evidence_entries, max_size=3),
)
values = entry(trend=st.just("up"), value=scalars, modality=st.just("expected"), quote=texts)
variables = entry(
    {"name": names},
    values=st.lists(scalars, max_size=2) | texts,
    aliases=st.lists(names, max_size=2),
)
worlds = [
    entry(
        {"id": st.just(world)},
        text=texts,
        metadata=st.dictionaries(texts, scalars | st.lists(scalars, max_size=2), max_size=2),
        values=st.dictionaries(names, values, max_size=2),
    )
    for world in ("w1", "w2", "w3")
]
files = st.builds(
    atlas_json,
    st.lists(links, max_size=4),
    st.tuples(*worlds),
    st.lists(variables, max_size=3, unique_by=lambda variable: variable["name"]),
)


def new_atlas(*evidence):
    return atlas_of(*evidence, path=f"{uuid.uuid4()}.atlas")


def through_an_atlas(text, times=1):
    with Atlas.open(f"{uuid.uuid4()}.atlas", "none") as atlas:
        for _ in range(times):
            atlas.import_graph(Upload("graph.json", text.encode()))
        return atlas.export()


def graph_of(text):
    return {part: json.loads(text)[part] for part in ("variables", "links", "worlds")}


@settings(max_examples=25)
@given(files)
def test_an_export_imports_to_the_same_bytes_however_often(data):
    first = through_an_atlas(json.dumps(data))
    assert through_an_atlas(first, times=2) == first
    kept = {variable["name"] for variable in json.loads(first)["variables"]}
    assert {variable["name"] for variable in data["variables"]} <= kept


@settings(max_examples=15)
@given(any_evidence(), st.lists(any_edit(), min_size=3, max_size=10))
def test_readings_verdicts_and_edits_survive_the_round_trip(evidence, wishes):
    with new_atlas(edited(evidence, wishes)) as atlas:
        whole, part = atlas.export(), atlas.within(where={"id": ["w1", "w2"]}).export()
    assert through_an_atlas(whole) == whole
    assert graph_of(through_an_atlas(part)) == graph_of(part)


@settings(max_examples=12)
@given(any_evidence(), st.lists(any_edit(), max_size=6), any_reading("w4"))
def test_adding_then_removing_restores_the_export(evidence, wishes, added):
    with new_atlas(edited(evidence, wishes), reading("w0")) as atlas:
        atlas.remove("w0")  # brings the verdicts up to date, as adding does
        before = atlas.export()
        atlas._store.save(added)
        atlas.remove("w4")
        assert atlas.export() == before


@settings(max_examples=12)
@given(any_evidence(), st.lists(any_edit(), min_size=6, max_size=10))
def test_editing_then_undoing_restores_the_export(evidence, wishes):
    with new_atlas(evidence) as atlas:
        exports = []
        for edit in edited(evidence, wishes).edits:
            exports.append(atlas.export())
            atlas._store.save(Evidence(edits=[edit]))
        for export in reversed(exports):
            atlas.edit_undo()
            assert atlas.export() == export


@pytest.mark.parametrize(
    "evidence",
    [
        [],
        [{"world": "w1", "quote": "because"}],
        [{"world": "w1", "sign": 1, "description": "its own words"}, {"world": "w2", "sign": 1}],
        [{"origin": "imported", "quote": "from a book"}],
        [{"world": "w1", "sign": None}],
    ],
)
@pytest.mark.parametrize("sign", [1, None])
def test_what_a_file_says_of_a_link_comes_back_out(evidence, sign):
    own = {"sign": sign, "support": 5, "belief": 0.8125, "description": "why", "strength": "weak"}
    link = {"cause": "a", "effect": "b", **own, "evidence": evidence}
    data = atlas_json([link], [{"id": "w1", "text": "It is because."}, {"id": "w2"}])
    [out] = json.loads(through_an_atlas(json.dumps(data)))["links"]
    assert {key: out[key] for key in own} == own


def test_a_sign_against_the_evidence_is_kept_as_an_edit(imported):
    link = {"cause": "a", "effect": "b", "sign": -1, "evidence": [{"world": "w", "sign": 1}]}
    atlas = imported(atlas_json([link], [{"id": "w"}]))
    assert atlas.graph.links["a", "b"].sign == -1
    atlas.edit_undo()
    assert atlas.graph.links["a", "b"].sign == 1


def test_support_below_the_evidence_is_recounted_and_said():
    link = {"cause": "a", "effect": "b", "support": 1, "evidence": [{"world": w} for w in "xy"]}
    [note] = evidence_from_json(atlas_json([link], [{"id": "x"}, {"id": "y"}]), "f")[1]
    assert "recounted" in note


def test_offsets_are_found_from_the_quote(imported):
    link = {"cause": "a", "effect": "b", "evidence": [{"world": 7, "quote": "rose", "start": 9}]}
    [claim] = (
        imported(atlas_json([link], [{"id": 7, "text": "b rose"}])).graph.links["a", "b"].evidence
    )
    assert (claim.origin, claim.start, claim.end) == ("stated", 2, 6)


def test_a_part_carries_no_hidden_evidence():
    secret = reading("secret", [("a", "b", -1), ("far", "away", 1)], {"b": "up"}, "2019")
    with new_atlas(reading("w", [("a", "b", 1)], date="2020"), secret) as atlas:
        atlas.edit_value("b", "down", world="secret")
        atlas.edit_formula("b", "{a} + {away}")
        assert "secret" not in atlas.within(since="2020").export()
        assert "secret" not in atlas.export(world="w")
        assert atlas.to_networkx(world="w").edges["a", "b"]["sign"] == 1
        near = json.loads(through_an_atlas(atlas.export(around="a")))
        assert "readings" not in near
        assert [(v["name"], v["formula"]) for v in near["variables"]] == [("a", None), ("b", None)]
        assert set(atlas.to_networkx(around="a", hops=2)) == {"a", "b", "away"}


def test_a_graph_changed_after_export_is_taken_as_it_stands():
    with new_atlas(reading("w", [("a", "b", 1), ("b", "c", 1)])) as atlas:
        atlas.edit_link("a", "c")
        data = json.loads(atlas.export())
    del data["links"][1]
    links = json.loads(through_an_atlas(json.dumps(data)))["links"]
    assert [(link["cause"], link["effect"]) for link in links] == [("a", "b"), ("b", "c")]


def an_edit(kind, other=(), **detail):
    return {"edits": [{"kind": kind, "subject": ["a"], "other": list(other), "detail": detail}]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "upgrade"),
        ({"links": [{"cause": "a"}]}, r"links\[0\].effect"),
        ({"links": [{"cause": " ", "effect": "b"}]}, "blank"),
        ({"links": [{"cause": "a", "effect": "b", "evidence": [{"world": "w"}]}]}, "not list it"),
        ({"variables": [{"name": "a"}, {"name": "a"}]}, "twice"),
        ({"variables": [{"name": "b", "formula": "__import__('os')"}]}, "cannot be read"),
        ({"variables": [{"name": "b", "formula": "{c}"}]}, "not one of its variables"),
        ({"variables": [{"name": "\ud800"}]}, "half a Unicode"),
        ({"worlds": [{"id": "w", "date": "03/02/2020"}]}, "a date is written"),
        ({"worlds": [{"id": "w", "values": {"a": {"value": 10**400}}}]}, "too large"),
        ({"worlds": [{"id": "w", "metadata": {"x": 1e999}}]}, "infinite"),
        (
            {"worlds": [{"id": "w", "metadata": json.loads('{"x":' * 99 + "1" + "}" * 99)}]},
            "deeper",
        ),
        ({"edits": [{"kind": "merge", "subject": [], "other": ["b"]}]}, "subject"),
        (an_edit("paint"), r"edits\[0\].kind"),
        (an_edit("link"), "other"),
        (an_edit("rename"), 'lacks "name"'),
        (an_edit("split", "b", worlds=["w"]), 'lacks "name"'),
        (an_edit("merge", "b", inverse=3), "inverse"),
        (an_edit("sign", "b", sign="up"), "sign"),
        (an_edit("value", world="w", setting={"name": "x"}), "setting"),
        (an_edit("formula", formula="open('x')"), "cannot be read"),
        (an_edit("concept", vocabulary={"x": 1}), "vocabulary"),
    ],
)
def test_a_malformed_file_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        evidence_from_json(atlas_json([("a", "b")]) | change, "f.json")
