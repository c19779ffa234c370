import io
import json
import re
from pathlib import Path

import pytest
from defusedxml import ElementTree
from matplotlib.image import imread

from causal_cartographer.drawing.dot_views import coloured
from causal_cartographer.drawing.picture import place_labels
from causal_cartographer.drawing.scene import Arrow, Node, Scene
from support import atlas_json
from support.exploring import MARKUP, ODD, OIL, TEXTS


@pytest.fixture(autouse=True)
def atlas(request, imported):
    return imported(getattr(request, "param", OIL))


def words(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return " ".join(text.text for text in texts)


def saved(page):
    return json.loads(re.search(r'id="saved">(.*?)</script>', page)[1])


def test_svg_keeps_names_as_text_and_is_the_same_each_time(ctg, atlas):
    result = ctg("export", "--format", "svg", "--around", "crude")
    assert "Drivers and effects of oil prices" in words(result.out)
    assert "& $co$" in words(result.out) and "<img" not in result.out
    assert "weather" not in words(result.out)
    assert atlas.export("svg", around="crude") == result.out


def test_an_answer_is_drawn_with_both_worlds(ctg):
    asked = ("--do", "OPEC output=up", "--world", "april", "--target", "gasoline prices")
    assert ctg("export", *asked, "--model", "none", "--out", "answer.svg").status == 0
    drawn = words(Path("answer.svg").read_text("utf-8"))
    assert all(part in drawn for part in ("If OPEC output had been up", "was down", "▼"))


def test_png_of_the_whole_map_has_both_signs_colours(ctg):
    assert ctg("export", "--whole", "--out", "map.PNG").status == 0
    above_key = imread(io.BytesIO(Path("map.PNG").read_bytes()))[:-150, :, :3]
    for colour in ((0x2A, 0x6F, 0xB5), (0xC4, 0x56, 0x0F)):
        assert (abs(above_key * 255 - colour).max(axis=2) < 2).sum() > 50


def column_of_dots(*names):
    nodes = tuple(Node(name, (name,), 0, 100 * row, 20, 20) for row, name in enumerate(names))
    arrows = tuple(Arrow(end, 1, -1, 1, False, False) for end in (0, 2))
    return Scene("dots", "Dots", "variables", nodes, arrows)


def test_a_label_does_not_hide_the_heads_of_arrows_from_above_and_below():
    scene = column_of_dots("rates", "loan demand", "doubt")
    left, top, _, bottom = place_labels(scene)[scene.nodes[1]]
    assert left > 10 and top < 100 < bottom


def test_the_legend_names_each_colour_after_a_dot_that_is_on_show():
    groups = {"spending": "auto sales", "credit": "auto sales", "wages": "wages"}
    scene = coloured(column_of_dots("spending", "wages", "credit"), groups)
    assert scene.legend == ("spending", "wages")
    assert [node.group for node in scene.nodes] == [0, 1, 0]


@pytest.mark.parametrize("atlas", [atlas_json()], indirect=True)
def test_an_empty_atlas_is_drawn_empty(atlas):
    assert "Causes and effects" in words(atlas.draw())
    assert "All 0 variables" in words(atlas.draw(whole=True))
    assert saved(atlas.export("html"))["names"] == []


def test_the_page_holds_its_evidence_as_data_and_loads_nothing(ctg):
    page = ctg("export", "--format", "html").out
    assert MARKUP not in page and ODD not in page
    assert not re.search(r'(src|href)="(?!data:)', page)
    assert {world: card["text"] for world, card in saved(page)["texts"]} == TEXTS


@pytest.mark.parametrize("limit", [("--world", "april"), ("--until", "2020-05")])
def test_a_page_of_a_part_holds_nothing_of_the_rest(ctg, limit):
    page = ctg("export", "--format", "html", *limit).out
    assert "OPEC cut" in page and "Rumours" not in page and "puzzled" not in page


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--format", "svg", "--around", "oil prise"), 'Did you mean "oil prices"'),
        (("--format", "svg", "--around", "crude", "--hops", 9), "1 to 3 hops"),
        (("--format", "svg", "--around", "crude", "--whole"), "Draw one thing"),
        (("--format", "csv", "--whole"), "are for pictures"),
        (("--format", "png", "--json"), "--json prints JSON alone"),
        (("--format", "svg", "--out", "causal.atlas"), "is the atlas itself"),
        (("--format", "jpeg"), "svg or png"),
    ],
)
def test_what_cannot_be_drawn_is_refused(ctg, arguments, complaint):
    result = ctg("export", *arguments)
    assert (result.status, result.out) == (2, "")
    assert complaint in result.err
