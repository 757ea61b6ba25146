"""Running the command line as a user would, and measuring it."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from typing import NamedTuple

import click


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.gigabytes:5.2f} GB"


def measured(*arguments: object, environment: Mapping[str, str] | None = None) -> Cost:
    """Wall time and peak memory of a whole `cdx-sem` command, which must succeed."""
    command = [sys.executable, "-m", "cdx_sem", *map(str, arguments)]
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env={**os.environ, **(environment or {})},
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise click.ClickException(errors.read().decode())
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 2**20)
