from hypothesis import given
from hypothesis import strategies as st

from rubricator.text.passages import paragraphs, phrase, windows

prose = st.lists(st.sampled_from(["word", "longer", "end.", "why?", "a"]), min_size=1, max_size=400).map(" ".join)


@given(prose)
def test_paragraphs_keep_the_text_in_order_but_for_a_short_tail(text):
    joined = " ".join(paragraphs(text))
    assert text.startswith(joined)
    assert len(text) - len(joined) <= 80


@given(prose)
def test_windows_and_phrases_keep_words_whole(text):
    for part in (" ".join(windows(text, 60)), phrase(text)):
        assert part.split() == text.split()[: len(part.split())]
    assert len(phrase(text)) <= 70


def test_text_without_spaces_or_full_stops_is_still_cut():
    assert len(paragraphs("ก" * 3000)) > 5
    assert len(phrase("ก" * 3000)) == 70
