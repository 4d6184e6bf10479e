"""CSV and TSV with a header."""

import csv
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .lines import LONGEST_LINE
from .rows import Columns, Rows, Unusable, article_from

_DELIMITERS = "\t,;|"
_LONGEST_HEADER = 10_000


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def possible_headers(lines: Sequence[str]) -> list[Header]:
    """Every way to read one of these lines as a header. A title may stand above the real one."""
    return [
        Header(index, delimiter, _cells(line[:_LONGEST_HEADER], delimiter))
        for index, line in enumerate(lines)
        for delimiter in _DELIMITERS
        if line.strip()
    ]


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == "\t":  # where a lone quote must not swallow the rest
        return [cell.strip('"') for cell in line.split("\t")]
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def read_table(lines: Sequence[str], header: Header, columns: Columns) -> Rows:
    located = columns.locate(header.names)
    for number, cells in records(lines, header):
        place = f"line {number}"
        if cells is None:
            yield place, Unusable("a quote in it is not closed or not doubled")
        elif any(cell.strip() for cell in cells[len(header.names) :]):
            yield place, Unusable(f"it has {len(cells)} cells and the header has {len(header.names)}")
        elif any(cell.strip() for cell in cells) and cells != header.names:
            yield place, article_from(dict(reversed(list(zip(header.names, cells, strict=False)))), located)


def records(lines: Sequence[str], header: Header) -> Iterator[tuple[int, list[str] | None]]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    start = header.line + 1
    while start < len(lines):
        rest = (lines[index] + "\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        try:
            yield start + 1, next(reader)
            start += reader.line_num
        except csv.Error:
            # A bad quote costs its own line alone. Most writers of TSV do not quote, so there it is text.
            yield start + 1, lines[start].split("\t") if header.delimiter == "\t" else None
            start += 1
