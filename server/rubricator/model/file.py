"""The model file: a JSON description and raw arrays under one checksum. Nothing in it is code.

    signature | format version (4 bytes) | SHA-256 of the rest | JSON's length (8 bytes) | JSON | arrays, each aligned

The JSON is a tree of the model's dataclasses, by name. Renaming one, or a field, is a new format version.
"""

import dataclasses
import hashlib
import json
import mmap
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rubricator_crawler.atomic import replacing

from ..corpus.lines import MODEL_SIGNATURE
from ..errors import ModelFileError

FORMAT_VERSION = 1
_PREAMBLE = struct.Struct(f"<{len(MODEL_SIGNATURE)}sI32s")
_LENGTH = struct.Struct("<Q")
_ALIGNMENT = 64


def is_model_file(path: Path | str) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(len(MODEL_SIGNATURE)) == MODEL_SIGNATURE


def write_model(model: object, path: Path) -> None:
    digest = hashlib.sha256()
    with replacing(path) as file:
        file.seek(_PREAMBLE.size)
        for chunk in _chunks(model):
            digest.update(chunk)
            file.write(chunk)
        file.seek(0)
        file.write(_PREAMBLE.pack(MODEL_SIGNATURE, FORMAT_VERSION, digest.digest()))


def read_model(path: Path, classes: Mapping[str, type], *, mapped: bool) -> Any:
    if not is_model_file(path):
        problem = "is not a Rubricator model; `rubricator train` makes one" if path.exists() else "does not exist"
        raise ModelFileError(f"{path} {problem}.")
    with path.open("rb") as file:
        # Writable, though never written, or Numba would compile every kernel a second time.
        data = (
            memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
            if mapped
            else np.fromfile(file, np.uint8).data
        )
    damaged = ModelFileError(f"{path} is cut short or has been altered; copy it again, or train it again.")
    try:
        _, version, digest = _PREAMBLE.unpack_from(data)
        if version > FORMAT_VERSION:
            raise ModelFileError(
                f"{path} is from a newer version of Rubricator (format {version}); upgrade to load it."
            )
        if version < 1 or hashlib.sha256(data[_PREAMBLE.size :]).digest() != digest:
            raise damaged
        start = _PREAMBLE.size + _LENGTH.size
        end = start + _LENGTH.unpack_from(data, _PREAMBLE.size)[0]
        description = json.loads(bytes(data[start:end]))
        arrays = []
        for dtype, shape in description["arrays"]:
            if np.dtype(dtype).kind not in "biuf":
                raise damaged
            start = end + -end % _ALIGNMENT
            arrays.append(np.frombuffer(data, dtype, int(np.prod(shape)), start).reshape(shape))
            end = start + arrays[-1].nbytes
        return _build(description["model"], arrays, classes)
    except (struct.error, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise damaged from error


def _chunks(model: object) -> Iterator[bytes | memoryview]:
    found: dict[int, tuple[int, np.ndarray[Any, Any]]] = {}  # by identity, since methods share arrays
    tree = _describe(model, found)
    arrays = [np.ascontiguousarray(array, array.dtype.newbyteorder("<")) for _, array in found.values()]
    description = json.dumps({"arrays": [(each.dtype.str, each.shape) for each in arrays], "model": tree}).encode()
    yield _LENGTH.pack(len(description)) + description
    end = _PREAMBLE.size + _LENGTH.size + len(description)
    for array in arrays:
        yield bytes(-end % _ALIGNMENT)
        yield array.reshape(-1).view(np.uint8).data
        end += -end % _ALIGNMENT + array.nbytes


def _describe(value: Any, arrays: dict[int, tuple[int, np.ndarray[Any, Any]]]) -> Any:
    if isinstance(value, np.ndarray):
        return {"array": arrays.setdefault(id(value), (len(arrays), value))[0]}
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {"class": type(value).__name__, **_describe(fields, arrays)}
    if isinstance(value, dict):
        return {"items": {name: _describe(each, arrays) for name, each in value.items()}}
    return value.item() if isinstance(value, np.generic) else value


def _build(node: Any, arrays: list[np.ndarray[Any, Any]], classes: Mapping[str, type]) -> Any:
    if not isinstance(node, dict):
        return node
    if "array" in node:
        return arrays[node["array"]]
    items = {name: _build(each, arrays, classes) for name, each in node["items"].items()}
    return classes[node["class"]](**items) if "class" in node else items
