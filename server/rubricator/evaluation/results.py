"""What an evaluation finds. These are plain dictionaries, so Python and `--json` give the same thing."""

from typing import TypedDict


class CategoryFigures(TypedDict):
    category: str
    texts: int
    precision: float
    recall: float


class Figures(TypedDict):
    """For one method at one length. A text counts as right if its top score is."""

    texts: int
    accuracy: float
    interval: list[float]
    macro_f1: float
    calibration_error: float
    seconds_per_answer: float
    categories: list[CategoryFigures]
    confusion: list[list[int]]  # true by guessed, in the order of `categories`
    reliability: list[tuple[float, float, int]]  # probability, accuracy, texts


class Mistake(TypedDict):
    text: str
    category: str
    answer: str
    probability: float


class Evaluation(TypedDict):
    trained_on: int
    tested_on: int
    methods: dict[str, dict[str, Figures]]  # by method, then by length: article, paragraph, phrase
    by_length: dict[str, list[tuple[int, float]]]  # by method: a median length in characters, and the accuracy there
    telling_words: dict[str, list[str]]
    mistakes: list[Mistake]  # the default method's most confident ones, on paragraphs
    topics: list[list[str]]  # where `lda` is among the methods
