import json
import re

import pytest

from causal_cartographer import Atlas, Document
from causal_cartographer.extraction.document_reader import DocumentReader
from causal_cartographer.models.model import Model
from support import ScriptedBackend, atlas_json

TEXT = "Fares are 2 times the fuel cost. Ridership fell to 900 trips. Planners blamed fares."


def mention(phrase, direction="up", name=None):
    return {"phrase": phrase, "name": name or phrase.lower(), "direction": direction}


def claim(sentence, cause, effect, **more):
    silent = dict.fromkeys(["context", "strength", "formula"])
    fixed = {"expected": False, "description": "", "type": "direct", "confidence": "high"}
    return {"sentence": sentence, "cause": cause, "effect": effect, **silent, **fixed, **more}


def value(sentence, of, figure):
    return {"sentence": sentence, "of": of, "value": figure, "expected": False, "context": None}


def reply(*claims, values=()):
    return json.dumps({"claims": claims, "values": values, "variables": [], "confounders": []})


def read(answer, text=TEXT):
    backend = ScriptedBackend(answer if callable(answer) else [answer], is_small=False)
    return DocumentReader().read(Document("w", text), Model(backend))


def test_a_claim_across_sentences_quotes_both():
    blamed = claim(3, mention("fares", name="higher fares"), mention("Ridership", "down"))
    evidence = read(reply(blamed, values=[value(2, mention("Ridership", "down"), "900 trips")]))
    (found,) = evidence.claims
    assert (found.cause, found.effect, found.sign) == ("fares", "ridership", -1)
    assert found.quote == TEXT[found.start : found.end] == TEXT[33:]
    assert str(evidence.observations[0].setting) == "down, 900 trips"


def test_what_the_text_does_not_hold_is_dropped_and_counted():
    evidence = read(
        reply(
            claim(2, mention("strikes"), mention("Ridership")),
            claim(9, mention("fares"), mention("Ridership")),
            claim(
                1,
                mention("fuel cost", name="moon phase"),
                mention("Fares"),
                formula="3 * {fuel cost}",
            ),
            values=[value(2, mention("Ridership", "down"), "800 trips")],
        )
    )
    assert [(c.cause, c.effect) for c in evidence.claims] == [("fuel cost", "fares")]
    assert evidence.sources[0].dropped == {
        "its words are not in the text": 2,
        "a value is not in the text": 1,
        "a formula is not borne out by the text": 1,
    }
    assert {seen.value for seen in evidence.observations} == {None, 900}


@pytest.mark.parametrize(("figure", "part"), [("1,500", "500"), ("51.7", "51"), ("3 million", "3")])
def test_a_part_of_a_figure_is_not_in_the_text(figure, part):
    answer = reply(values=[value(1, mention("Trips", "down"), part)])
    evidence = read(answer, f"Trips fell to {figure}.")
    assert evidence.sources[0].dropped == {"a value is not in the text": 1}


def test_an_article_does_not_tie_a_name_to_the_text():
    invented = mention("fuel cost", name="the moon phase")
    assert read(reply(claim(1, invented, mention("Fares")))).claims[0].cause == "fuel cost"


def test_a_date_is_no_cause_and_a_bare_name_gets_its_subject():
    evidence = read(
        reply(
            claim(1, mention("early May"), mention("demand")),
            claim(1, mention("tolls"), mention("demand")),
        ),
        "Truckers said tolls cut demand in early May.",
    )
    assert [(c.cause, c.effect) for c in evidence.claims] == [("tolls", "trucking demand")]
    assert evidence.sources[0].dropped == {"a date, figure or direction is no variable": 1}


def test_a_claim_found_again_with_a_wider_quote_is_kept_once():
    text = "Tolls cut trips. That was all."
    found = (claim(number, mention("Tolls"), mention("trips")) for number in (1, 2))
    assert [each.quote for each in read(reply(*found), text).claims] == ["Tolls cut trips."]


def test_a_formula_is_kept_when_the_text_gives_it():
    evidence = read(
        reply(claim(1, mention("fuel cost"), mention("Fares"), formula="2 * {Fuel cost}"))
    )
    assert [(d.name, d.formula) for d in evidence.definitions] == [("fares", "2 * {fuel cost}")]


def test_a_long_document_is_read_in_passages_with_exact_offsets():
    text = "\n".join(f"Storm{n} delayed flight{n} again." for n in range(300))

    def answer(request):
        lines = re.findall(r"(?m)^(\d+)\. (\w+) delayed (\w+)", request.user)
        assert len(lines) < 100
        return reply(*(claim(int(n), mention(a), mention(b)) for n, a, b in lines))

    claims = read(answer, text).claims
    assert len(claims) == 300
    assert all(
        text[c.start : c.end] == f"{c.cause_text} delayed {c.effect_text} again." for c in claims
    )


def test_the_agent_searches_the_map_and_may_take_its_names(imported):
    backend = ScriptedBackend(
        [
            json.dumps({"thought": "Look it up.", "search": ["bus use"]}),
            json.dumps({"thought": "Enough.", "search": []}),
            reply(claim(3, mention("fares"), mention("Ridership", "down", "bus use"))),
        ]
    )
    atlas = imported(atlas_json([("fuel cost", "fares", 1), ("snow", "bus use", -1)]), backend)
    assert atlas.add(Document("w", TEXT), reader="agent").ok
    assert "fuel cost -(+)-> fares" in backend.requests[0].user
    assert "snow -(-)-> bus use" in backend.requests[1].follow_ups[0][1]
    assert atlas.graph.links["fares", "bus use"].worlds == {"w"}


def test_the_reader_suits_the_model():
    with Atlas.open("a.atlas", ScriptedBackend([reply()], is_small=False)) as atlas:
        atlas.add(Document("w", TEXT))
        assert json.loads(atlas.export())["readings"]["readers"] == {"w": "document"}
