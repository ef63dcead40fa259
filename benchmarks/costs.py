"""What a command costs, with all its workers."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float  # seconds, of the command and its workers
    wall: float
    peak: float  # MB, of its largest process

    def __str__(self) -> str:
        return f"{self.wall:7.2f} s {self.cpu:8.2f} CPU s {self.peak:6.0f} MB"


def run(program: str, *arguments: object, cache: object = None) -> Cost:
    """`program` lies beside this interpreter. `cache` is a folder to use in place of the user's cache."""
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    start, environment = time.perf_counter(), {**os.environ, **({"SYNTHZH_CACHE": str(cache)} if cache else {})}
    with tempfile.TemporaryFile("w+") as output:
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=output, env=environment).pid, 0)
        if status:
            output.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{output.read()}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024)
