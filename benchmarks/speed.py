"""`python -m benchmarks.speed [--targets]`: speed and memory beside the peers, then through every interface."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from . import crawler_pages, speed_grid
from .corpora import folder, header, row
from .speed_targets import targets


def main() -> None:
    with TemporaryDirectory() as scratch:
        targets(Path(scratch))
        if "--targets" in sys.argv:
            return
        speed_grid.interfaces(Path(scratch))
        speed_grid.other_work(Path(scratch))
    speed_grid.other_methods()
    header("Crawler", "Measured")
    for name, figure in crawler_pages.speed(crawler_pages.saved_pages(folder().parent)).items():
        row([name, f"{figure:.1f}"])


if __name__ == "__main__":
    main()
