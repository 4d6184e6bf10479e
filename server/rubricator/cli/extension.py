"""rubricator extension"""

from pathlib import Path

import click

_STEPS = """\
Wrote the extension to {folder}

Chrome, Edge: open chrome://extensions, switch on Developer mode, press "Load unpacked" and choose that folder.
Firefox: open about:debugging#/runtime/this-firefox, press "Load Temporary Add-on" and choose its manifest.json.
Firefox keeps only signed add-ons. To sign it, get an API key at addons.mozilla.org and run this in the folder:
    npx web-ext sign --channel=unlisted --api-key=KEY --api-secret=SECRET

For the Chrome Web Store: {chromium}
For addons.mozilla.org: {firefox}"""


@click.command("extension")
@click.option("-o", "--output", type=Path, metavar="FOLDER", help="Where to write it.  [default: in the data folder]")
def command(output: Path | None) -> None:
    """Write the browser extension, and a zip for each store."""
    from ..service.extension import write_extension
    from ..service.folder import home

    folder = (output or home() / "extension").absolute()
    click.echo(_STEPS.format(folder=folder, **write_extension(folder)))
