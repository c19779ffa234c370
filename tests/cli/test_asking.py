import json
import shlex

import pytest

from causal_cartographer import InputError, NotFoundError, Setting
from causal_cartographer.atlas import base
from support import ScriptedBackend, atlas_json
from support.reasoning import preferring, stated, told_in, world

LINKS = [
    stated("tariffs", "steel prices", 1, "mill-1", "mill-2"),
    stated("steel prices", "building costs", 1, "mill-1"),
    stated("lumber prices", "building costs", 1, "mill-1"),
    stated("tariffs", "lumber prices", 1, "yard-4"),
]
WORLDS = [
    world({"tariffs": True, "steel prices": "up", "lumber prices": "down", "building costs": "up"},
          "mill-1", date="2019-03-01"),
    world({"steel prices": "up"}, "mill-2", date="2019-06-01", title="Steel dearer again"),
    world({"steel prices": "down"}, "mill-3", date="2019-09-01"),
    world({"steel prices": "down"}, "yard-4", date="2020-02-01"),
]  # fmt: skip
DATA = atlas_json(LINKS, told_in(LINKS, WORLDS))
NO_MODEL = ("--model", "none")


@pytest.fixture
def atlas(imported):
    return imported(DATA)


def test_whatif_leads_with_the_conclusion_and_shows_the_quotes(atlas, ctg):
    done = ctg(
        "whatif", "--do", "tariffs=no", "--target", "steel price", "--world", "mill-1", *NO_MODEL
    )
    assert done.out.startswith("Without tariffs, steel prices would have been lower (it was up).\n")
    assert '(2 sources): "tariffs moved steel prices" [mill-1, 2019-03-01]' in done.out


def test_whatif_json(atlas, ctg):
    do = ("--do", "steel prices=down", "--given", "lumber prices=flat", "--world", "mill-1")
    (answer,) = ctg("whatif", *do, "--target", "building costs", "--json", *NO_MODEL).json
    assert answer["answer"] == {"trend": "down", "change": "lower"}
    assert answer["factual"] == {"trend": "up"}
    assert answer["trace"][1]["links"][0]["quotes"][0]["world"] == "mill-1"
    assert any("where the world has down" in line for line in answer["assumptions"])


def test_a_period_is_the_world_by_majority(atlas):
    answer = atlas.within(until="2019").whatif({"tariffs": False}, target="steel prices")
    assert (answer.factual, answer.answer.change) == (Setting("up"), "lower")
    assert "The documents disagree on steel prices (up in 2, down in 1)." in answer.assumptions
    assert (
        atlas.within(since="2019").whatif({"tariffs": False}, target="steel prices").factual is None
    )


def test_a_concept_stands_for_its_variables(atlas):
    answer = atlas.whatif({"tariffs": False}, target="prices")
    assert answer.effects.keys() == {"steel prices", "lumber prices"}
    assert '"prices" is taken to cover' in answer.assumptions[0]
    assert atlas.whatif({"prices": "up"}, target="building costs").answer.change == "higher"
    with pytest.raises(NotFoundError, match="Give the number to"):
        atlas.whatif({"prices": 5})


def test_a_batch_goes_on_past_bad_lines(atlas, ctg, tmp_path):
    good = {"id": "q", "do": {"tariffs": {"value": False}}, "target": "steel prices"}
    own = {"do": {"a": "up"}, "target": "b", "graph": atlas_json([("a", "b", -1)])}
    lines = [
        "{",
        json.dumps(good | {"target": "stel prices"}),
        "",
        json.dumps(good),
        json.dumps(own),
    ]
    (tmp_path / "q.jsonl").write_text("\n".join(lines))
    done = ctg("whatif", "--batch", "q.jsonl", "--json", *NO_MODEL)
    assert [(each["id"], each["status"]) for each in done.json] == [
        ("1", "failed"), ("q", "failed"), ("q", "answered"), ("5", "answered"),
    ]  # fmt: skip
    assert done.status == 1


def test_a_query_with_its_own_graph_needs_no_atlas(ctg, tmp_path):
    query = {"do": {"a": "up"}, "target": "b", "graph": atlas_json([("a", "b")])}
    (tmp_path / "q.jsonl").write_text(json.dumps(query))
    done = ctg("whatif", "--batch", "q.jsonl", *NO_MODEL)
    assert (done.status, done.out[:37]) == (0, "1: If a had been up, b is undetermine")
    assert not (tmp_path / "causal.atlas").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("whatif --do tarifs=false", 'Did you mean "tariffs"'),
        ("whatif --do tariffs=false --world mil-1", 'Did you mean "mill-1"'),
        ("whatif --do tariffs", "NAME=VALUE"),
        ("whatif --do tariffs=no --do tariffs=yes", "twice"),
        ("whatif --target tariffs --given tariffs=higher", "cannot be observed"),
        ("whatif --batch nowhere.jsonl", "Cannot read"),
        ("whatif --batch q.jsonl --target tariffs", "Leave out"),
        ("whatif --do 'building costs=up' --since 2020", "Nothing under --since 2020 mentions"),
        ("whatif", "Nothing is asked"),
        ("why 'building costs'", "Give --world mill-1"),
        ("why tariffs --world mill-3", "gives no value"),
        ("ask 'What drives costs?'", "needs a language model"),
    ],
)
def test_bad_input_gets_one_line(atlas, ctg, command, message):
    done = ctg(*shlex.split(command), *NO_MODEL)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


def test_names_are_only_text_in_a_notebook(imported):
    answer = imported(atlas_json([("<i>a</i>", "b", 1)])).whatif({"<i>a</i>": "up"})
    assert "<i>" not in answer._repr_html_()
    assert "&lt;i&gt;a" in answer._repr_html_()


def test_blankets(atlas):
    found = atlas.blankets("building costs", world="mill-1")
    assert (found[0], found[-1]) == (["lumber prices", "steel prices"], ["tariffs"])
    assert atlas.blankets("costs", world="mill-1") == found


def test_why_tells_causes_from_what_worked_against_the_outcome(atlas, ctg):
    (found,) = ctg("why", "building costs", "--world", "mill-1", "--json", *NO_MODEL).json
    roles = {name: test["role"] for test in found["tests"] for name in test["facts"]}
    assert roles == {"steel prices": "cause", "lumber prices": "offset", "tariffs": "cause"}
    assert (
        found["conclusion"]
        == "building costs was up because of steel prices (up) and tariffs (true)."
    )


def test_why_finds_two_causes_that_cover_for_each_other_and_one_that_is_abduced(imported):
    variables = [{"name": "fire", "formula": "({match} or {bolt}) and {dry}"}, {"name": "dry"}]
    facts = world({"fire": True, "match": True, "bolt": True})
    atlas = imported(atlas_json([], [facts], variables))
    assert atlas.why("fire", world="w").causes == ["dry"]
    atlas.edit_formula("fire", "{match} or {bolt}")
    explanation = atlas.why("fire", world="w")
    assert "because of bolt (true) together with match (true)" in str(explanation)


def reading_of(imported, question, *replies):
    return imported(DATA, ScriptedBackend(replies)).interpret(question)


@pytest.mark.parametrize(
    ("question", "replies", "command"),
    [
        ("No tariffs in 2019: steel price?", ["whatif\nset: tariffs = false\ntarget: steel price"],
         "whatif --do tariffs=false --target 'steel prices' --since 2019 --until 2019"),
        ("In Steel dearer again, steel at $5 a ton?",
         ["whatif\nset: steel prices = $5\ntarget: all"],
         "whatif --do 'steel prices=5 USD per ton' --world mill-2"),
        ("Steel cheaper?", ["whatif\nset: steel = 40\ntarget: all",
                            "whatif\nset: steel = less\ntarget: building costs",
                            "whatif\nset: steel = less\ntarget: all"],
         "whatif --do 'steel prices=lower'"),
        ("Why did building work get dear?", ["why\ntarget: building work", "A"],
         "why 'building costs' --world mill-1"),
        ("What drove prices in mill-1?", ["drivers\ntarget: prices"],
         "drivers prices --where id=mill-1"),
        ("Tariffs and steel?", ["effects\nof: tariffs\ntarget: steel prices"],
         "effects tariffs --on 'steel prices'"),
        ("What is new since 2020?", ["changes"], "changes --since 2020"),
    ],
)  # fmt: skip
def test_ask_reads_a_question_as_a_command_that_gives_the_same(
    imported, ctg, question, replies, command
):
    reading = reading_of(imported, question, *replies)
    assert reading.command == f"ctg {command}"
    (direct,) = ctg(*shlex.split(command), "--json", *NO_MODEL).json
    asked = json.loads(json.dumps(imported(DATA).ask(reading).to_json()))
    assert asked.pop("reading")["kind"] == command.split()[0]
    assert asked == direct


def test_a_reading_keeps_the_atlass_filters(imported):
    view = imported(DATA, ScriptedBackend(["drivers\ntarget: steel prices"])).within(min_support=2)
    reading = view.interpret("What drove steel prices before 2020?")
    assert reading.command == "ctg drivers 'steel prices' --until 2019 --min-support 2"


def test_ask_lists_the_worlds_that_a_title_could_be(imported):
    atlas = imported(atlas_json([], [{"id": n, "title": "The May survey"} for n in "ab"]), "local")
    with pytest.raises(NotFoundError, match="could be the world a or b"):
        atlas.interpret("Why did sales fall in the May survey?")


def test_ask_lists_the_candidates_for_an_ambiguous_name(imported):
    with pytest.raises(NotFoundError, match="could be") as raised:
        reading_of(imported, "What if prices fell?", "whatif\nset: prices = down\ntarget: all")
    assert set(raised.value.nearest) == {"steel prices", "lumber prices"}


@pytest.mark.parametrize(
    ("replies", "message"),
    [(["other"], "not a question"), (["drivers\ntarget: building permits", "N"], "no variable")],
)
def test_ask_refuses_what_the_atlas_cannot_answer(imported, replies, message):
    with pytest.raises(InputError, match=message):
        reading_of(imported, "What drives building permits?", *replies)


def test_ask_prints_its_reading_first(atlas, ctg, monkeypatch):
    replies = ["whatif\nset: tariffs = false\ntarget: steel prices", "lower"]
    monkeypatch.setattr(base, "make_backend", lambda *_: ScriptedBackend(replies))
    lines = ctg("ask", "Steel without tariffs?").out.splitlines()
    assert lines[0] == "Read as: ctg whatif --do tariffs=false --target 'steel prices'"
    assert lines[2] == "Without tariffs, steel prices would have been lower."


@pytest.mark.real_model
def test_the_embedded_model_reads_a_question_and_takes_a_step(imported):
    asked = imported(DATA, "local").ask("In mill-1, what would steel prices be without tariffs?")
    assert (asked.reading.do, asked.reading.world) == ({"tariffs": Setting(value=False)}, "mill-1")
    assert (asked.result.steps[-1].solver, asked.result.answer.change) == ("model", "lower")


def test_a_name_or_a_text_value_may_hold_an_equals_sign(imported, ctg):
    variables = [{"name": "age"}, {"name": "rule", "type": "text"}]
    imported(atlas_json([("age>=65", "pension", 1), ("rule", "pension")], [], variables))
    do = ("--do", "age>=65=true", "--do", "rule=a=b")
    (answer,) = ctg("whatif", *do, "--json", *NO_MODEL).json
    assert answer["do"] == {"age>=65": {"value": True}, "rule": {"value": "a=b"}}
    assert "NAME=VALUE" in ctg("whatif", "--do", "age>=65", *NO_MODEL).err
    assert 'Did you mean "age>=65"' in ctg("whatif", "--do", "agee>=65=true", *NO_MODEL).err


@pytest.mark.parametrize(
    ("extra", "meant"),
    [
        ({"wrld": "mill-1"}, "world"),
        ({"World": "mill-1"}, "world"),
        ({"od": {"tariffs": False}}, "do"),
        ({"givens": {}}, "given"),
        ({"do": {"tariffs": {"value": 5, "unti": "%"}}}, "unit"),
        ({"kind": "x", "expected": {}, "label_world": "w", "grade": "exact"}, None),
        ({"identifiable": "yes", "assumptions": [], "doc": 1, "uid": 2, "note": ""}, None),
        ({"world": "mill-1", "worlds": 2}, None),
    ],
)
def test_a_batch_fails_only_near_misses_of_its_keys(atlas, extra, meant):
    (answer,) = atlas.whatif_batch([{"target": "steel prices", **extra}])
    assert (answer.status == "failed") == bool(meant)
    assert not meant or f'Did you mean "{meant}"?' in answer.reason


def test_a_unit_that_does_not_match_is_named_as_the_cause(imported):
    atlas = imported(atlas_json([("oil", "fuel", 1)], [world({"oil": "$51 a barrel"})]))
    for target in ("fuel", None):
        answer = atlas.whatif({"oil": "45 EUR"}, target=target, world="w")
        assert "oil in USD per barrel, not EUR" in answer.reason and not answer.settled_by
    assert atlas.whatif({"oil": "$45"}, target="fuel", world="w").reason is None


@pytest.mark.parametrize(
    ("replies", "role", "words"),
    [
        (["lower", "down"], "cause", "Without a (up) it would have gone the other way."),
        (["lower", "flat"], "cause", "Without a (up) it would have been flat."),
        (["lower", "up"], "contributor", "without a (up) it would only have been less so."),
        (None, "cause", "less so; whether it would still have been up is not known."),
    ],
)
def test_why_tells_the_other_way_from_less_so(imported, replies, role, words):
    facts = world({"a": "up", "b": "down", "t": "up"})
    data = atlas_json([("a", "t", 1), ("b", "t", 1)], [facts])
    found = imported(data, preferring(*replies) if replies else "none").why("t", world="w")
    assert (found.tests[0].role, "a" in found.causes) == (role, role == "cause")
    assert words in str(found)


def test_why_does_not_credit_a_number_whose_nudge_leaves_the_trend(imported):
    facts = world({"supply": 30, "trips": "down"})
    found = imported(atlas_json([("supply", "trips", 1)], [facts])).why("trips", world="w")
    assert ([test.role for test in found.tests], found.causes) == (["influence"], [])
    assert "because" not in found.conclusion


def test_a_name_that_leaves_a_word_out_finds_its_variable_and_says_so(imported):
    full, typed = "manufacturers' input costs", "manufacturers' costs"
    links = [("tariffs", full, 1), (full, "output", -1)]
    atlas = imported(atlas_json(links, [world({"tariffs": True, full: "up"})]))
    note = f'"{typed}" is taken to cover {full}.'
    (batched,) = atlas.whatif_batch([{"do": {"tariffs": False}, "target": typed}])
    for answer in (atlas.whatif({"tariffs": False}, target=typed), batched):
        assert (answer.query.target, answer.assumptions[0]) == (full, note)
    assert list(atlas.whatif({typed: "up"}).query.do) == [full]
    assert list(atlas.whatif(target="output", given={typed: "up"}).query.given) == [full]
    found = atlas.why(typed, world="w")
    assert found.causes == ["tariffs"] and note in str(found)
    with pytest.raises(NotFoundError, match=f'Did you mean "{full}"'):
        atlas.whatif({"tariffs": False}, target="manufacturers' inpt costs")


def test_why_takes_a_concept_whose_one_valued_variable_leaves_no_doubt(atlas):
    assert atlas.why("prices", world="mill-2").target == "steel prices"
    with pytest.raises(NotFoundError, match="covers several"):
        atlas.why("prices", world="mill-1")


def test_names_that_only_share_a_word_are_not_set_together(imported):
    atlas = imported(atlas_json([("oil supply", "oil price", -1), ("war", "oil supply", -1)]))
    assert atlas.whatif({"war": True}, target="oil").effects.keys() == {"oil supply", "oil price"}
    with pytest.raises(NotFoundError, match="covers several"):
        atlas.whatif({"oil": "up"})


def test_a_concept_that_no_path_reaches_says_why_it_is_the_same(atlas):
    answer = atlas.whatif({"building costs": "up"}, target="prices")
    assert answer.reason.startswith("No path in the atlas leads from building costs to")
    assert "the atlas shows no effect on" in answer.conclusion
