"""Loading a saved model, from the only classes that a model file may name."""

import os
from pathlib import Path

from ..errors import ModelFileError
from ..methods import METHODS
from ..methods.archive import Archive
from ..methods.index import Index
from ..methods.strings import Strings
from ..methods.table import Table
from ..methods.vectors import Head
from ..text.accents import Speller
from ..text.reader import Reader
from ..text.vocabulary import Vocabulary
from .calibration import Calibration
from .catalogue import Catalogue
from .familiarity import Familiarity
from .file import read_model
from .model import Model

_PARTS = (Model, Reader, Speller, Vocabulary, Strings, Index, Archive, Table, Head, Catalogue, Calibration, Familiarity)
_CLASSES: dict[str, type] = {each.__name__: each for each in (*_PARTS, *METHODS.values())}


def load(path: str | os.PathLike[str], *, mapped: bool = False) -> Model:
    """Reads and checks a model file.

    With `mapped`, processes share the file's memory, and nothing may overwrite it while the model is in use.
    """
    model = read_model(Path(path), _CLASSES, mapped=mapped)
    if not isinstance(model, Model):
        raise ModelFileError(f"{path} holds no model.")
    return model
