import csv
import datetime
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.files import documents, load, refusal, xlsx

ROWS = [
    ["a1", "Oil", "2020-03-14", "Prices fell; demand, as ever, was weak.", "Gulf"],
    ["a2", "Gas", "2020-03-15", 'A "cold" snap\nraised prices.', "North"],
]
HEADER = ["id", "title", "date", "text", "region"]
EXPECTED = [(*row[:4], {"region": row[4]}) for row in ROWS]


def written(rows, **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


def seen(name, data, **options):
    return [(d.id, d.title, d.date, d.text, d.metadata) for d in documents(name, data, **options)]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt", "piped"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_any_separator_under_any_name(name, separator):
    assert seen(name, written([HEADER, *ROWS], delimiter=separator)) == EXPECTED


@pytest.mark.parametrize(
    "rows",
    [
        [[" ID ", "Headline", "Published At", "BODY", " region"], *ROWS],
        [["Summary"], ["Exported by", "the desk"], [], HEADER, *ROWS],
        [HEADER, [], [""] * 5, ROWS[0], ["---"] * 5, ["# a remark"], HEADER, ROWS[1], []],
        [HEADER, *ROWS, ["Total", "", "", "", "2"]],
        [[*row, ""] for row in (HEADER, *ROWS)],
        [["", *row] for row in (HEADER, *ROWS)],
        [["id", "title", "date", "Meldung", "region"], *ROWS],
    ],
)
def test_tables_as_people_lay_them_out(rows):
    assert seen("a.csv", written(rows, delimiter=";")) == EXPECTED
    assert seen("a.xlsx", xlsx(news=rows)) == EXPECTED


def test_excels_separator_line():
    assert seen("a.csv", "sep=^\n" + written([HEADER, *ROWS], delimiter="^")) == EXPECTED


def test_an_unquoted_export_keeps_its_quotes_and_separators():
    data = 'Index; Text\n1.01; "Bad" news hit; stocks fell.\n1.02; Rates rose.\n'
    assert [row[::3] for row in seen("a.csv", data)] == [
        ("1.01", '"Bad" news hit; stocks fell.'),
        ("1.02", "Rates rose."),
    ]


def test_one_column_with_commas_with_or_without_a_header():
    texts = ["Prices rose, as 1,000 firms closed.", "Demand fell, again and again."]
    assert [d.text for d in documents("a.csv", "\n".join(["text", *texts]))] == texts
    assert [d.text for d in documents("a.csv", written([[text] for text in texts]))] == texts
    assert [d.text for d in documents("a.csv", "\n".join(texts))] == texts


def test_a_title_or_a_cell_with_a_usual_name_is_not_the_header():
    rows = [["Summary"], ["Rubrik", "Meldung"]]
    rows += [[kind, f"Oil prices fell again in {kind}."] for kind in ("News", "Comment", "Other")]
    found = documents("a.csv", written(rows))
    assert [[d.metadata["Rubrik"], d.text] for d in found] == rows[2:]


def test_headlines_alone_are_the_text():
    (document,) = documents("a.csv", "date,headline\n2020-01-01,Oil falls as demand slumps\n")
    assert document.text == document.title == "Oil falls as demand slumps"


def test_a_very_long_cell():
    text = "Prices rose. " * 30_000
    assert documents("a.csv", written([["text"], [text]]))[0].text == text.strip()


def test_bad_rows_are_told_by_line_and_swallow_no_others():
    data = 'text,id\n"Never closed,1\nFine.,2\nOne, too many,3\n,4\n"Also, fine.",5\n'
    found, problems = load("a.csv", data)
    assert [d.id for d in found] == ["2", "5"]
    assert [problem.line for problem in problems] == [2, 4, 5]


def test_an_unclear_text_column_is_told_once_with_the_flag():
    data = "left,right\n" + "Oil fell on weak demand,Gas rose on cold weather\n" * 50
    assert "--text-field one of: left, right" in refusal("a.csv", data)
    assert documents("a.csv", data, text_field="Right")[0].text == "Gas rose on cold weather"
    assert 'no field "middle"' in refusal("a.csv", data, text_field="middle")


def test_a_header_alone_is_no_success():
    assert "no records" in refusal("a.csv", "id,text\n")


def test_a_workbook_gives_typed_cells_and_passes_over_notes():
    notes = [["These rows were exported from the news desk."]]
    rows = [["id", "date", "text", "pages"], [7, datetime.date(2020, 3, 4), "Oil fell.", 2]]
    assert seen("a.xlsx", xlsx(notes=notes, news=rows)) == [
        ("7", None, "2020-03-04", "Oil fell.", {"pages": 2})
    ]
    assert [d.metadata["sheet"] for d in documents("a.xlsx", xlsx(a=rows, b=rows))] == ["a", "b"]
    assert "damaged" in refusal("a.xlsx", xlsx(news=rows)[:-200])
    assert "not a whole XLSX" in refusal("a.xlsx", "id,text")


@given(
    st.lists(st.text('ab ,;"\t\n|\\', max_size=12), min_size=1, max_size=4), st.sampled_from(",;\t")
)
def test_what_a_csv_writer_wrote_comes_back(cells, separator):
    texts = [f"x{cell}x" for cell in cells]
    data = written([["text", "id"], *([text, "1"] for text in texts)], delimiter=separator)
    assert [d.text.split() for d in documents("a.csv", data)] == [text.split() for text in texts]
