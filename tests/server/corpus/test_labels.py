import unicodedata

from rubricator.corpus.labels import number_labels


def test_spellings_of_one_label_take_the_commonest():
    labels = [
        "THỂ THAO",
        "Thể thao",
        " Thể  thao",
        unicodedata.normalize("NFD", "thể thao"),
        "Thể thao",
        "Sağlık",
        "SAĞLIK",
    ]
    names, numbers = number_labels(labels)
    assert (names, numbers.tolist()) == (["Sağlık", "Thể thao"], [1, 1, 1, 1, 1, 0, 0])


def test_accents_and_numbers_keep_labels_apart():
    assert number_labels(["1", "01", "1.0", "bàn", "bán"])[0] == ["01", "1", "1.0", "bàn", "bán"]


def test_answers_are_kept_verbatim():
    assert number_labels(["Yes ", "yes"], verbatim=True)[0] == ["Yes ", "yes"]
