import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer import InputError
from causal_cartographer.documents.decoding import tidy
from support.files import documents, refusal

TEXT = "Cocoa rose to €2,900 in Côte d’Ivoire.\n\n“Dry winds” cut the crop – again."


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends_give_the_same_document(encoding, line_end):
    saved = f"{TEXT}\n".replace("\n", line_end).encode(encoding)
    (document,) = documents("a.txt", saved)
    assert document.text == TEXT and [document] == documents("a.txt", TEXT)


def test_a_windows_character_far_into_a_file_is_found():
    text = "Prices rose.\n" * 9000 + "Café prices fell."
    assert documents("a.txt", text.encode("cp1252"))[0].text == text


def test_utf8_with_a_stray_windows_character_keeps_both():
    mixed = "Côte d’Ivoire, São Tomé ".encode() + "and Curaçao.".encode("cp1252")
    assert documents("a.txt", mixed)[0].text == "Côte d’Ivoire, São Tomé and Curaçao."


def test_another_alphabet_is_guessed_aloud_and_can_be_named(caplog):
    text = "Цены на нефть упали, потому что спрос на топливо резко снизился в этом году."
    assert documents("a.txt", text.encode("cp1251"))[0].text == text
    assert "--encoding" in caplog.text
    assert documents("a.txt", text.encode("koi8-r"), encoding="koi8-r")[0].text == text


def test_a_wrong_or_unknown_encoding_is_refused():
    assert "--encoding" in refusal("a.txt", TEXT.encode("cp1252"), encoding="utf-8")
    for name in ("klingon", "zip"):
        with pytest.raises(InputError, match="not an encoding"):
            documents("a.txt", TEXT, encoding=name)


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), bytes(99)])
def test_binary_data_is_not_taken_for_text(data):
    assert "not text" in refusal("a.txt", data)


@given(st.text(st.characters()))
def test_tidy_text_is_stable_and_storable(text):
    assert tidy(tidy(text)).encode() == tidy(text).encode()
