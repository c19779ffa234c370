import csv
import html
import io
import re
from itertools import pairwise

import networkx as nx
import pydot
import pytest

from causal_cartographer import Atlas, InputError
from causal_cartographer.core.text import one_line, printable
from causal_cartographer.documents.inputs import Upload
from causal_cartographer.store.graph_formats import EXPORT_FORMATS
from support import atlas_json

pytestmark = pytest.mark.filterwarnings("ignore:.setParseAction")  # from within pydot

NAMES = [
    "Café 需要",
    'say "no"] --> x; }',
    "=cmd|' /C calc'!A0",
    "<b>R&amp;D</b>",
    "back\\",
    "esc\x1b[2J\nline",
    "notes.txt graph {x}",
    "None",
]
PAIRS = list(pairwise(NAMES))
SIGNS = [1, -1, None, 1, -1, 1, 1]

PAPERS_GML = """graph [
  directed 1
  node [ id 0 label "Tea Price" type "float" values "range(0, 9)" description "None"
    world_0 [ supporting_text_snippets "one" supporting_text_snippets "two&#10;lines"
      current_value "&#163;1,550" contextual_information "At auction." ]
    world_1 [ ] ]
  node [ id 1 label "Frost" type "boolean" values 1 values 0
    world_0 [ supporting_text_snippets "[]" current_value 0 contextual_information "None" ] ]
  node [ id 2 label "Crop" type "string" values "low" values "stable"
    world_0 [ supporting_text_snippets "_networkx_list_start" supporting_text_snippets "three"
      current_value "stable" ] ]
  node [ id 3 label "Mood" type "string" values "[]"
    world_0 [ current_value "None" ] world_1 [ current_value "Increasing" ] ]
  edge [ source 1 target 2 strength "high" confidence "low" function "open('ran', 'w')" ]
  edge [ source 2 target 0 strength "None" confidence "unsure" contextual_information "Said." ]
]
"""


@pytest.fixture
def atlas(imported):
    own = {"support": 3, "belief": 0.9, "description": "@sum(1)", "type": "direct"}
    links = [
        {"cause": cause, "effect": effect, "sign": sign, **own}
        for (cause, effect), sign in zip(PAIRS, SIGNS, strict=True)
    ]
    values = {
        NAMES[0]: {"trend": "down", "value": 5 * 10**9, "unit": "USD", "quote": "fell"},
        NAMES[1]: {"value": True},
        NAMES[2]: {"trend": "up", "modality": "expected"},
    }
    variables = [{"name": NAMES[0], "description": "Beans.", "aliases": ["coffee"]}]
    return imported(
        atlas_json(links, [{"id": "news 1", "date": "2020-02", "values": values}], variables)
    )


def read(name, content):
    with Atlas.open("other.atlas", "none") as other:
        report = other.import_graph(
            Upload(name, content.encode() if isinstance(content, str) else content)
        )
        return other.graph, report.notes


def signed(spell=str):
    return {(spell(c), spell(e)): sign for (c, e), sign in zip(PAIRS, SIGNS, strict=True)}


def edge_signs(network):
    return {(cause, effect): sign for cause, effect, sign in network.edges(data="sign")}


def test_networkx_gets_everything(atlas):
    network = atlas.to_networkx()
    assert edge_signs(network) == signed()
    assert network.nodes[NAMES[0]]["worlds"]["news 1"]["unit"] == "USD"
    assert network.graph["worlds"]["news 1"]["date"] == "2020-02"


def test_gml_has_the_layout_of_the_paper(atlas):
    text = atlas.export("gml")
    network = nx.parse_gml(text.replace("\n", " "))  # as DoWhy does
    assert edge_signs(network) == signed()
    assert not re.search(r"\.txt|\{", text)
    node = network.nodes[NAMES[0]]
    assert (node["type"], node["values"]) == ("float", "None")
    assert node["world_0"]["supporting_text_snippets"] == ["fell"]
    assert "world_0" not in network.nodes[NAMES[2]], "a forecast is no current value"


@pytest.mark.parametrize(
    ("format", "parse"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)]
)
def test_xml_formats_read_back(atlas, format, parse):
    text = atlas.export(format)
    network = parse(io.BytesIO(text.encode()))
    assert network.is_directed() and edge_signs(network) == signed(printable)
    assert network.nodes[NAMES[0]]["description"] == "Beans."
    assert "lastmodified" not in text


def test_dot_reads_back(atlas):
    [graph] = pydot.graph_from_dot_data(atlas.export("dot"))

    def name(id_):
        return re.sub(r"\\(.)", r"\1", id_[1:-1])

    found = {
        (name(edge.get_source()), name(edge.get_destination())): edge.get("sign")
        for edge in graph.get_edges()
    }
    assert found == {ends: sign and f'"{sign}"' for ends, sign in signed(one_line).items()}


def test_dot_labels_a_name_that_graphviz_would_misread(imported):
    text = imported(atlas_json([("% change", "R&amp;D")])).export("dot")
    assert '[label="% change"]' in text and '[label="R&amp;amp;D"]' in text


def test_dagitty_reads_back_as_the_dot_that_it_is_based_on(atlas):
    [graph] = pydot.graph_from_dot_data(atlas.export("dagitty").replace("dag", "digraph", 1))
    ends = [(edge.get_source(), edge.get_destination()) for edge in graph.get_edges()]
    found = {tuple(end[1:-1].replace('\\"', '"').strip() for end in pair) for pair in ends}
    assert found == signed(one_line).keys()


def test_an_assumed_confounder_is_marked(imported):
    link = {"cause": "u", "effect": "a", "evidence": [{"origin": "assumed"}]}
    atlas = imported(atlas_json([link, ("a", "b")]))
    assert atlas.export("dagitty").count("[latent]") == atlas.export("dot").count("dashed") == 1
    assert "n2 -.-> n0" in atlas.export("mermaid")
    assert read("links.csv", atlas.export("csv"))[0].links["u", "a"].assumed


def test_mermaid_labels_hold_no_syntax(atlas):
    text = atlas.export("mermaid")
    labels = re.findall(r'^  n\d+\["([^"<>&`|{}\\]*)"\]$', text, re.MULTILINE)
    assert {html.unescape(label.replace("#", "&#")) for label in labels} == set(
        map(one_line, NAMES)
    )
    assert text.count("-->") == len(PAIRS)


def test_no_csv_cell_is_a_formula(atlas):
    rows = list(csv.DictReader(io.StringIO(atlas.export("csv"))))
    assert {row.pop("sign") for row in rows} == {"1", "-1", ""}
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_no_format_can_act_on_a_terminal(atlas, format):
    atlas.edit_rename(NAMES[0], "csi\x9b2J\u202e")
    text = atlas.export(format)
    assert printable(text) == text


def test_names_that_a_format_would_confuse_stay_apart(imported):
    atlas = imported(atlas_json([("a\x01", "a\\x01")]))
    assert len(nx.read_graphml(io.BytesIO(atlas.export("graphml").encode()))) == 2


@pytest.mark.parametrize(
    ("format", "spell"), [("gml", str), ("graphml", printable), ("csv", printable)]
)
def test_our_own_files_import_with_their_links_whole(atlas, format, spell):
    graph, notes = read("no suffix", atlas.export(format))
    assert {ends: link.sign for ends, link in graph.links.items()} == signed(spell)
    kept = {(e.support, e.belief, e.description, e.type) for e in graph.links.values()}
    assert kept == {(3, 0.9, "@sum(1)", "direct")} and not notes
    if format != "csv":
        assert graph.variables[NAMES[0]] == atlas.graph.variables[NAMES[0]]
    if format == "gml":
        assert graph.worlds["news 1"].facts == atlas.graph.worlds["news 1"].facts


def test_the_papers_gml_imports_with_its_worlds(tmp_path):
    graph, notes = read("world.gml", PAPERS_GML)
    facts = {w.id: {n: str(s) for n, s in w.facts.items()} for w in graph.worlds.values()}
    assert facts == {
        "world_0": {"Tea Price": "1,550 GBP", "Frost": "false", "Crop": "stable"},
        "world_1": {"Mood": "up"},
    }
    assert [v.type for v in graph.variables.values()] == ["category", "boolean", "trend", "number"]
    assert [seen.quote for seen in graph.worlds["world_0"].other_values] == ["two\nlines"]
    link = graph.links["Frost", "Crop"]
    assert (link.strength, link.belief, link.evidence[0].function) == (
        "strong",
        0.4,
        "open('ran', 'w')",
    )
    assert not (tmp_path / "ran").exists()
    assert '"unsure"' in notes[0]


CLEAN = 'cause,effect,sign,belief\nCafé sales,rent,1,0.5\n"tax, local",rent,-1,\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("-1,", "−1,NaN"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        "sep=;\nMy links;;\n\n Source ; TARGET ;Polarity;Belief\n"
        "Café sales;rent;+;0,5\n;;;\ntax, local;rent;–;",
        'belief\tto\tfrom\tsign\n50%\trent\tCafé sales\tpositive\n\trent\t"tax, local" \t-1.0\n',
    ],
)
def test_a_link_list_reads_the_same_however_it_was_saved(content):
    links = read("links.csv", content)[0].links
    assert {ends: (link.sign, link.belief) for ends, link in links.items()} == {
        ("Café sales", "rent"): (1, 0.5),
        ("tax, local", "rent"): (-1, 0.7),
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "title,text\nx,y\n", "ctg add"),
        ("a.csv", "cause,effect\n", "no links"),
        ("a.csv", "cause,effect\na,b\n\nc,\n", "line 4: It has no effect"),
        ("a.csv", "cause,effect\ntax, local,rent\n", "line 2: It has more cells"),
        ("a.csv", 'cause,effect\na,"b\nc,d\n', "line 2: A quotation mark"),
        ("a.csv", "cause,effect,sign\na,b,maybe\n", 'line 2: "maybe" is not a sign'),
        ("a.csv", "cause,effect,belief\na,b,70\n", "from 0 to 1"),
        ("a.json", '{"format": "causal-atlas",\n}', "line 2: this is not valid JSON"),
        ("a.json", '{"a":' * 100_000, "nests too deeply"),
        ("a.gml", "graph [ directed 1 node [ id 0", "cannot be read as GML"),
        ("a.gml", "graph [ directed 1 node 5 ]", "cannot be read as GML"),
        ("a.gml", "graph [ node [ id 0 ] ]", "undirected"),
        ("a.graphml", "<graphml><graph", "cannot be read as GraphML"),
        ("a.xml", '<!DOCTYPE graphml [<!ENTITY a "b">]><graphml>&a;</graphml>', "entities"),
        ("a.dot", "digraph { a -> b }", "only written"),
    ],
    ids=lambda value: value[:30],
)
def test_a_file_that_cannot_be_used_is_refused_and_makes_no_atlas(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)
    assert not (tmp_path / "other.atlas").exists()
