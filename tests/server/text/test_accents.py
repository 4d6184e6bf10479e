import pytest

from rubricator.text.reader import Reader

READER = Reader.learn(["cái bàn gỗ"] * 9 + ["bạn bè đến"] * 3)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("ban", "bàn"), ("cai ban", "cái bàn"), ("BAN BE", "bạn bè"), ("ban be đen xyzw abcd", "bạn bè đến xyzw abcd")],
)
def test_missing_accents_come_from_the_neighbouring_words(typed, meant):
    assert READER.read([typed]).symbols.tolist() == READER.read([meant]).symbols.tolist()


def test_text_with_accents_is_left_as_typed():
    assert READER.read(["cái ban"]).symbols.tolist() != READER.read(["cái bàn"]).symbols.tolist()


def test_a_corpus_without_accents_ignores_them():
    reader = Reader.learn(["guzel bir film"])
    assert reader.read(["güzel"]).symbols.tolist() == reader.read(["guzel"]).symbols.tolist()
