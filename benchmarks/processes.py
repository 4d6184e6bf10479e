"""Running a command and watching what it costs."""

import contextlib
import subprocess
import sys
import time
from typing import NamedTuple

import psutil

RUBRICATOR = (sys.executable, "-m", "rubricator")


class Cost(NamedTuple):
    cpu_seconds: float
    peak_megabytes: float


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def watch(*command: object) -> Cost:
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    cpu = peak = 0.0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            cpu, peak = sum(process.cpu_times()[:2]), max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(cpu, peak / 1e6)
