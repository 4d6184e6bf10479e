"""An evaluation as one HTML page that needs nothing else: no script, no font, no network."""

import math

import jinja2

from .results import Evaluation

_MOST_IN_MATRIX = 40
_LEAST_IN_POINT = 5


def render_report(evaluation: Evaluation, source: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"percent": "{:.1%}".format, "duration": duration, "log": math.log}
    default = next(iter(evaluation["methods"]))
    sizes = [each["texts"] for each in evaluation["methods"][default]["paragraph"]["categories"]]
    largest = sorted(sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)[:_MOST_IN_MATRIX])
    reliability = {
        method: [point for point in lengths["paragraph"]["reliability"] if point[2] >= _LEAST_IN_POINT]
        for method, lengths in evaluation["methods"].items()
    }
    template = environment.get_template("report.html")
    return template.render(evaluation, source=source, default=default, largest=largest, reliability=reliability)


def duration(seconds: float) -> str:
    return f"{seconds * 1e6:.0f} µs" if seconds < 1e-3 else f"{seconds * 1e3:.1f} ms"
