"""rubricator evaluate"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import orjson

from .options import training_options
from .progress import training_progress
from .terminal import check_output, printable

if TYPE_CHECKING:
    from ..evaluation.results import Evaluation


@click.command("evaluate")
@click.argument("corpus", type=click.Path(path_type=Path))
@click.option(
    "--test", type=click.Path(path_type=Path), metavar="CORPUS", help="Test on this, and train on all of CORPUS."
)
@click.option("--holdout", type=click.IntRange(1), metavar="N", help="The number of articles to test on.  [a fifth]")
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
@click.option("--report", type=click.Path(path_type=Path), metavar="FILE.html", help="Also write a page with charts.")
@training_options
def command(corpus: Path, test: Path | None, as_json: bool, report: Path | None, **options: Any) -> None:
    """Measure how well each method does on a corpus."""
    from rubricator_crawler.atomic import replacing

    from ..evaluation.evaluate import evaluate
    from ..evaluation.report import render_report

    if report:
        check_output(report, "an HTML page", report.suffix.lower() in (".html", ".htm") and report.is_file())
    with training_progress() as on_progress:
        evaluation = evaluate(corpus, test, on_progress=on_progress, **options)
    if as_json:
        click.echo(orjson.dumps(evaluation))
    else:
        _print(evaluation)
    if report:
        with replacing(report) as file:
            file.write(render_report(evaluation, corpus.name).encode(errors="replace"))
        click.echo(f"Wrote {report}.", err=True)


def _print(evaluation: "Evaluation") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from ..evaluation.report import duration

    def table(names: list[str], numbers: list[str]) -> Table:
        return Table(*names, *(Column(name, justify="right", no_wrap=True) for name in numbers), box=box.SIMPLE_HEAD)

    console = Console(markup=False, emoji=False, highlight=False)
    console.print(f"Trained on {evaluation['trained_on']:,} articles, tested on {evaluation['tested_on']:,}.")
    summary = table(["Method", "Length"], ["Accuracy", "95% interval", "Macro-F1", "Per answer"])
    for method, lengths in evaluation["methods"].items():
        for length, each in lengths.items():
            interval = "{:.1%} to {:.1%}".format(*each["interval"])
            speed = duration(each["seconds_per_answer"])
            summary.add_row(method, length, f"{each['accuracy']:.1%}", interval, f"{each['macro_f1']:.3f}", speed)
    console.print(summary)

    for method, lengths in evaluation["methods"].items():
        console.print(f"{method}: precision / recall")
        detail = table(["Category"], [f"{length.title()}s" for length in lengths])
        for row in zip(*(each["categories"] for each in lengths.values()), strict=True):
            cells = (
                f"{each['precision']:.0%} / {each['recall']:4.0%}" if each["texts"] else "untested" for each in row
            )
            detail.add_row(printable(row[0]["category"]), *cells)
        console.print(detail)
