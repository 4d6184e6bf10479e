"""Keeping other people's text harmless on a terminal, and other people's files safe from an output path."""

import os
import re
from pathlib import Path

import click

from rubricator_crawler.eva import space_before_formula

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def as_cell(text: str) -> str:
    """For tab-separated output, which may end up in a spreadsheet."""
    return space_before_formula(printable(text))


def check_output(path: Path, kind: str, is_that_kind: bool) -> None:
    """Fails now, before the work, where the result could not be written or would replace something else."""
    if not path.parent.is_dir():
        raise click.ClickException(f"There is no folder {path.parent} to write {path.name} in.")
    if not os.access(path.resolve().parent, os.W_OK):
        raise click.ClickException(f"You may not write in {path.resolve().parent}; choose another folder.")
    if path.exists() and not is_that_kind and (not path.is_file() or path.stat().st_size):
        raise click.ClickException(f"{path} exists and is not {kind}, so it is left alone; choose another name.")
