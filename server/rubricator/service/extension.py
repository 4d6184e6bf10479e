"""Finding the browser extension, and writing it out for browsers and their stores."""

import json
import zipfile
from pathlib import Path
from typing import Any

from rubricator_crawler import RubricatorError
from rubricator_crawler.atomic import replacing

MANIFEST = "manifest.json"
# One manifest serves both browsers, but a store objects to the other's parts, and assigns its own key.
_UNWANTED = {
    "chromium": {"key", "browser_specific_settings", "sidebar_action", "scripts"},
    "firefox": {"key", "minimum_chrome_version", "side_panel", "sidePanel", "service_worker"},
}


def find_extension() -> Path:
    """The checkout's folder, or else the wheel's copy, which an editable install lacks."""
    package = Path(__file__).resolve().parents[1]
    checkout = package.parents[1] / "extension"
    return checkout if package.parent.name == "server" and checkout.is_dir() else package / "extension_files"


def write_extension(folder: Path) -> dict[str, Path]:
    """Writes the unpacked extension, with a zip for each store inside it. Returns the zips by browser."""
    source = find_extension()
    files = _read_files(source)
    manifest = json.loads(files[MANIFEST])
    if folder.resolve().is_relative_to(source):
        raise RubricatorError(f"{folder} is in the extension's own source; choose another folder.")
    if folder.exists() and not _may_overwrite(folder, manifest["key"]):
        raise RubricatorError(f"{folder} exists and is not this extension, so it is left alone; choose another name.")

    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder / name) as file:
            file.write(content)
    zips = {browser: folder / f"rubricator-{browser}.zip" for browser in _UNWANTED}
    for browser, path in zips.items():
        _write_zip(path, files | {MANIFEST: json.dumps(_without(manifest, _UNWANTED[browser]), indent=2).encode()})
    return zips


def _read_files(source: Path) -> dict[str, bytes]:
    """The manifest comes first, so that a folder whose writing was interrupted is known as ours."""
    names = sorted(path.relative_to(source).as_posix() for path in source.rglob("[!.]*") if path.is_file())
    return {name: (source / name).read_bytes() for name in (MANIFEST, *names) if not name.endswith(".d.ts")}


def _may_overwrite(folder: Path, key: str) -> bool:
    if (folder / MANIFEST).is_file():
        return key.encode() in (folder / MANIFEST).read_bytes()
    return folder.is_dir() and not any(folder.glob("[!.]*"))


def _without(value: Any, unwanted: set[str]) -> Any:
    if isinstance(value, dict):
        return {name: _without(each, unwanted) for name, each in value.items() if name not in unwanted}
    if isinstance(value, list):
        return [each for each in value if not (isinstance(each, str) and each in unwanted)]
    return value


def _write_zip(path: Path, files: dict[str, bytes]) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
