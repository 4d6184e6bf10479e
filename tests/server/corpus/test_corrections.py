import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricator.corpus.corrections import append_correction, read_corrections, text_key
from rubricator_crawler import RubricatorError
from rubricator_crawler.eva import parse_row


@pytest.fixture
def path(tmp_path):
    return tmp_path / "corrections.tsv"


def standing(path):
    return {article.content: article.categories[0] for article in read_corrections(path)}


def test_a_missing_file_holds_no_corrections(path):
    assert read_corrections(path) == []


def test_the_latest_wins_however_the_text_is_spaced_or_composed(path):
    append_correction(path, "bàn thắng đẹp", "Sức khỏe")
    append_correction(path, unicodedata.normalize("NFD", " bàn\nthắng  đẹp"), "Thể thao")
    assert standing(path) == {"bàn thắng đẹp": "Thể thao"}


def test_a_withdrawn_correction_is_gone_until_it_is_made_again(path):
    append_correction(path, "a late goal", "Health")
    append_correction(path, "a late goal", "Health", withdrawn=True)
    assert standing(path) == {}
    append_correction(path, "a late goal", "Sport")
    assert standing(path) == {"a late goal": "Sport"}


def test_rows_are_plain_eva_rows(path):
    append_correction(path, "=1+1", "Sport/Football")
    row = parse_row(path.read_text())
    assert (row.categories, row.content) == (("Sport", "Football"), "=1+1")
    assert "\t=" not in path.read_text()


@given(
    text=st.text(min_size=1).filter(str.strip),
    label=st.text(min_size=1) | st.text('A/ %2F"=', min_size=1),
)
def test_any_text_and_label_come_back(tmp_path_factory, text, label):
    path = tmp_path_factory.mktemp("log") / "corrections.tsv"
    append_correction(path, text, label)
    assert standing(path) == {text_key(text): label}


def test_a_row_cut_anywhere_is_ignored_and_harms_no_other(path):
    append_correction(path, "first", "A")
    before = path.read_bytes()
    append_correction(path, "bàn thắng đẹp", "B")
    whole = path.read_bytes()
    for end in range(len(before), len(whole) - 1):
        path.write_bytes(whole[:end])
        assert standing(path) == {"first": "A"}
        append_correction(path, "third", "C")
        assert standing(path) == {"first": "A", "third": "C"}


def test_a_last_row_that_only_lacks_its_newline_stands(path):
    append_correction(path, "first", "A")
    path.write_bytes(path.read_bytes().rstrip())
    assert standing(path) == {"first": "A"}
    append_correction(path, "second", "B")
    assert standing(path) == {"first": "A", "second": "B"}


def test_a_file_saved_on_windows_with_a_header_reads_the_same(path):
    header = "Version\tTimestamp\turl\tcategories\ttitle\timageLink\tkeywords\tcontent"
    path.write_bytes(f"{header}\r\n1\t0\t\tSport\t\t\t\ta late goal\r\n\t\t\t\r\n".encode("utf-8-sig"))
    assert standing(path) == {"a late goal": "Sport"}


def test_old_mac_line_endings_and_no_break_spaces_read_the_same(path):
    path.write_bytes("1\t0\t\tThể\xa0thao\t\t\t\tbàn\xa0thắng\r".encode())
    append_correction(path, "second", "B")
    assert standing(path) == {"bàn thắng": "Thể thao", "second": "B"}


def test_a_line_that_is_no_row_is_named(path):
    path.write_text("1\t0\t\tSport\t\t\t\ta late goal\ntext,label\n")
    with pytest.raises(RubricatorError, match=r"Line 2 of .* 1 of the 8 fields"):
        read_corrections(path)


def test_writers_at_once_lose_nothing(path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: append_correction(path, f"text {number} " * 500, "A"), range(20)))
    assert len(read_corrections(path)) == 20
