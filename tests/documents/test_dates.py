import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer.documents.dates import DateColumn, date_or_none
from support.files import documents, load, refusal


def table(*dates):
    return "date,text\n" + "".join(f"{date},Row {row} rose.\n" for row, date in enumerate(dates))


def dates_of(*dates, **options):
    return [each.date for each in documents("a.csv", table(*dates), **options)]


@pytest.mark.parametrize(
    "spelling",
    [
        *("2020-03-14", "2020/3/14", "20200314", "2020-03-14T23:30:00-08:00", "2020年3月14日"),
        *("14 March 2020", "March 14th, 2020", "14-Mar-20", "Sat, 14 Mar 2020 07:00:00 GMT"),
        *("14.03.2020", "3/14/20 5:00 PM", 43904, 1584180000, 1584180000000, "1584180000.0"),
        datetime.datetime(2020, 3, 14, 9),
    ],
)
def test_usual_spellings(spelling):
    assert DateColumn().read(spelling) == "2020-03-14"


def test_months_years_and_gaps_gain_no_invented_day():
    assert dates_of("March 2020", "2020-3", "03/2020", "2020", "n/a", "") == [
        *["2020-03"] * 3,
        *("2020", None, None),
    ]


def test_a_later_row_settles_the_whole_column():
    assert dates_of("01/02/2024", "13/02/2024") == ["2024-02-01", "2024-02-13"]
    assert dates_of("01/02/2024", "02/13/2024") == ["2024-01-02", "2024-02-13"]
    assert dates_of("02/02/2024") == ["2024-02-02"]


def test_an_open_column_names_the_line_the_value_and_the_flag():
    message = refusal("a.csv", table("01/02/2024", "03/04/2024"))
    assert all(part in message for part in ("line 2", "01/02/2024", "--date-format dmy"))
    assert "both" in refusal("a.csv", table("01/02/2024", "13/02/2024", "02/13/2024"))
    assert dates_of("01/02/2024", "2024-05-06", date_format="mdy") == ["2024-01-02", "2024-05-06"]
    assert dates_of("24|01|02", date_format="%y|%m|%d") == ["2024-01-02"]


@pytest.mark.parametrize("bad", ["soon", "2020-02-30", "March 4", "7", "31/31/2020"])
def test_a_bad_date_spoils_only_its_row(bad):
    found, (problem,) = load("a.csv", table("2020-01-01", bad))
    assert len(found) == 1 and problem.line == 3 and bad in problem.message
    assert dates_of("2020-01-01", bad, date_field="none") == [None, None]


@given(st.dates(datetime.date(1970, 1, 1), datetime.date(2068, 12, 31)), st.sampled_from("/.-"))
def test_a_date_is_never_misread(day, mark):
    for order, pattern in (("dmy", "%d/%m/%Y"), ("mdy", "%m/%d/%y")):
        spelling = day.strftime(pattern.replace("/", mark))
        assert DateColumn(order).read(spelling) == day.isoformat()
        assert date_or_none(spelling) in (None, day.isoformat())
