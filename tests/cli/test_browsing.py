import pytest

from causal_cartographer.core.evidence import Claim, Document, Evidence, Source
from support import atlas_json
from support.readings import atlas_of, reading


@pytest.fixture
def news():
    agreeing = [
        reading(f"w{n}", [("demand", "oil price", 1)], {"oil price": "down"}, f"2020-0{n}")
        for n in (2, 3, 4, 5)
    ]
    dissent = reading("w1", [("demand", "Oil prices", -1)], date="2020-01")
    dissent.claims.append(Claim("weather", "oil price", "w1", "assumed"))
    dissent.sources[0].dropped["quote not found"] = 2
    broken = Source(Document("broken", "Some text."), "failed", "sentence", "The reply was cut off")
    atlas_of(*agreeing, dissent, Evidence([broken])).close()


def test_worlds_lists_state_and_counts_by_date(news, ctg):
    listed = ctg("worlds", "--json").json
    assert [w["id"] for w in listed] == ["w1", "w2", "w3", "w4", "w5", "broken"]
    assert (listed[0]["links"], listed[0]["dropped"]) == (1, {"quote not found": 2})
    assert "6 documents: 1 failed, 5 read." in ctg("worlds").out
    assert [w["id"] for w in ctg("worlds", "--failed", "--json").json] == ["broken"]
    assert len(ctg("worlds", "--since", "2020-04", "--json").json) == 2


def test_a_short_list_of_quotes_still_shows_the_contradiction(news, ctg):
    out = ctg("show", "OIL PRICES").out
    assert "demand -> oil price (+) [5 sources, belief 0.80, contested: 4 for +, 1 for -]" in out
    assert '- "In w1, demand cut' in out
    assert "... and 2 more" in out
    assert "weather -> oil price (?) [assumed by a model" in out
    assert "w5, 2020-05: down" in out
    assert ctg("show", "oil price", "--all").out.count('"In w') == 5


def test_a_world_shows_its_own_quotes_and_what_was_dropped(news, ctg):
    out = ctg("show", "w1").out
    assert "quote not found (2)" in out
    assert "In w1" in out and "In w2" not in out


def test_a_failed_world_is_not_shown_as_empty(news, ctg):
    out = ctg("show", "broken").out
    assert "failed: The reply was cut off" in out and "Links" not in out


def test_show_as_json(news, ctg):
    [variable] = ctg("show", "oil price", "--json", "--until", "2020-02").json
    assert [(link["cause"], link["support"]) for link in variable["causes"]] == [
        ("demand", 2),
        ("weather", 0),
    ]
    assert variable["observations"] == [{"world": "w2", "trend": "down", "date": "2020-02"}]
    assert ctg("show", "w2", "--json").json[0]["kind"] == "world"


@pytest.mark.parametrize(("typed", "offer"), [("oil prise", "oil price"), ("brokn", "broken")])
def test_a_miss_offers_the_nearest_name(news, ctg, typed, offer):
    result = ctg("show", typed)
    assert result.status == 2 and f'Did you mean "{offer}"' in result.err


def test_a_variable_and_a_world_can_share_a_name(imported, ctg):
    imported(atlas_json([("a", "b")], [{"id": "a"}]))
    assert ctg("show", "a", "--json").json[0]["kind"] == "variable"
    assert ctg("show", "a", "--world", "--json").json[0]["kind"] == "world"


def test_text_cannot_act_on_the_terminal(imported, ctg):
    name = "[red]x\x1b[2J"
    world = {"id": "w", "title": name, "text": name, "values": {name: {"value": name}}}
    imported(atlas_json([(name, "b")], [world]))
    for arguments in (["worlds"], ["show", "w"], ["show", name]):
        out = ctg(*arguments).out
        assert "[red]x\\x1b[2J" in out and "\x1b" not in out
