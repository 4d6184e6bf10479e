"""Corpora for tests: the samples that ship, and made-up ones of any shape."""

import random
from pathlib import Path

import rubricator

ENGLISH = Path(rubricator.__file__).parent / "sample" / "en.tsv"
VIETNAMESE = ENGLISH.with_name("vi.tsv")
FOOTBALL = "The striker scored twice in the second half, and the home side won the league match."
BONG_DA = "Tiền đạo ghi bàn thắng ở hiệp hai, giúp đội tuyển giành chiến thắng trong trận chung kết."


def made_up(sizes, seed=0, words=40, letters="abcdefghijklmnopqrstuvwxyz", joiner=" "):
    """(text, label) pairs, `sizes[i]` of category i. Half of a text's words are its category's own."""
    vocabulary, chance = random.Random(99), random.Random(seed)

    def some_words(count):
        return ["".join(vocabulary.choices(letters, k=vocabulary.randint(3, 7))) for _ in range(count)]

    common, pairs = some_words(50), []
    for category, size in enumerate(sizes):
        own = some_words(12)
        for _ in range(size):
            text = joiner.join(chance.choice(chance.choice((common, own))) for _ in range(words))
            pairs.append((text, f"c{category:03}"))
    return pairs


def accuracy(model, pairs, method=None):
    guesses = model.predict_proba([text for text, _ in pairs], method).argmax(axis=1)
    return sum(model.categories[guess] == label for guess, (_, label) in zip(guesses, pairs, strict=True)) / len(pairs)
