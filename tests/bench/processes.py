"""Starts programs on one core each, and reads what they and the cores have used."""

import contextlib
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

PATIENCE_S = 60
Command = Sequence[object]


class BenchError(Exception):
    """A measurement could not be taken. The text says why."""


def two_cores() -> tuple[int, int]:
    """The server's core, and the load's."""
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise BenchError("it takes two cores: one for the server, and one for the load")
    return cores[0], cores[1]


@dataclass
class Program:
    name: str
    process: subprocess.Popen[bytes]
    folder: Path

    @property
    def output(self) -> str:
        return (self.folder / "output").read_text()

    def failure(self, what: str) -> BenchError:
        return BenchError(f"{self.name} {what}:\n{(self.folder / 'log').read_text()[-2000:]}")

    def wait_for(self, pattern: str, seconds: float = 0) -> re.Match[str]:
        """Waits for it to print the pattern, which should take about `seconds`."""
        deadline = time.monotonic() + seconds + PATIENCE_S
        while True:
            ended = self.process.poll() is not None
            if found := re.search(pattern, self.output):
                return found
            if ended or time.monotonic() > deadline:
                raise self.failure(f"did not print {pattern!r}")
            time.sleep(0.02)

    def cpu_s(self) -> float:
        """User and system time so far, of all its threads."""
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

    def main_thread_cpu_s(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def resident_mb(self) -> float:
        found = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())
        if not found:
            raise self.failure("stopped")
        return int(found[1]) * 1024 / 1e6


@contextlib.contextmanager
def running(command: Command, core: int) -> Iterator[Program]:
    settings = {name: value for name, value in os.environ.items() if not name.startswith("TICKBOX_")}
    with tempfile.TemporaryDirectory() as folder:
        with open(Path(folder, "output"), "w") as output, open(Path(folder, "log"), "w") as log:
            process = subprocess.Popen(["taskset", "-c", str(core), *map(str, command)], stdin=subprocess.DEVNULL,
                                       stdout=output, stderr=log, env=settings | {"NODE_ENV": "production"})
        try:
            yield Program(Path(str(command[0])).name, process, Path(folder))
        finally:
            process.kill()
            process.wait()


def run_to_end(command: Command) -> tuple[str, float]:
    """Returns its output, and its CPU time in seconds."""
    before = os.times()
    with running(command, two_cores()[0]) as program:
        if program.process.wait() != 0:
            raise program.failure("failed")
        after = os.times()
        spent = after.children_user + after.children_system - before.children_user - before.children_system
        return program.output, spent


def idle_s(core: int) -> float:
    line = next(line for line in Path("/proc/stat").read_text().splitlines() if line.startswith(f"cpu{core} "))
    return sum(map(int, line.split()[4:6])) / os.sysconf("SC_CLK_TCK")


def loopback_bytes() -> int:
    """All that has crossed loopback, with its IP headers. Linux counts no Ethernet header there."""
    return int(Path("/sys/class/net/lo/statistics/tx_bytes").read_text())


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    system = os.uname()
    return (f"{model[1] if model else system.machine}, {len(os.sched_getaffinity(0))} cores, {memory_gb:.0f} GiB, "
            f"{system.sysname} {system.release}")
