"""Measures Tickbox beside bare UDP and TCP sockets (the floors), a plain ENet server, Colyseus and Box2D 2.4.1, and
prints each ratio against its target. Run `./run build` first. It needs Linux and two quiet cores; for Colyseus,
npm; and for Box2D, libbox2d-dev. With the defaults it takes about fifteen minutes.

Each run takes every measurement once, so that drift falls on all alike. A ratio is of the medians.

Hosting. The server has one core and the load another, on loopback. The arena is 16 players a match at 60 ticks a
second, among 20 walls and 32 coins. Each player has its own socket, sends input every tick, and turns about twice a
second. The floor has no game: it takes 16 bytes from each player and sends 100, with a system call a datagram.
After a warm-up:
  CPU      user and system time of all the server's threads, over players and ticks
  bytes    the payload that a player receives, without headers; Tickbox's includes joining
  headers  all that crosses loopback, in both directions, with its IP, UDP or TCP, and encryption overhead
  memory   the server's resident set, at the end
  late     ticks that start over 1 ms late, with as many players as a trial says will take half a core

Links. The load adds the latency, and drops packets after they have crossed loopback. At 100 ms there is 10 ms of
jitter, and on UDP 1% loss. The bad network has 150 ms, 30 ms of jitter and 10% loss. The match of 1,000 is
`open_world`, whose players join over four seconds.

Controllers. `controllers` is the arena with a small Lua controller on every player. `rollback` is what a native client
spends to replay the 300 ms of its round trip: the CPU time of 64 clients that a rule shoves in every tick, less
their time with no such rule, over their snapshots.

Physics. `crowd` is 10,000 movers that detect each other, among 1,000 walls. Tickbox's bounce; Box2D's steer and
slide, and it is a rigid-body solver that does more than this job needs. `discs` is 2,000 elastic bodies in a closed
box, and `pile` is 2,000 crates at rest on each other. `maze` is 200 chasers of one moving player, in a maze of 256 by
256 tiles. All are timed in CPU, after 60 ticks.

A measurement is flagged when a core was over 90% busy, the load generator fell behind, a player was lost, or under
0.99 of the snapshots arrived, less the added loss: inputs are then batched or skipped, and the cost a player
reads low.

Exits with 1 if a target is missed or a row is flagged.
"""

import argparse
import resource
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from contestants import HERE, Bench, Link, Sample
from processes import BenchError, hardware

Measure = Callable[[Bench], Sample]
Samples = dict[str, list[Sample]]


def floor(bench: Bench, players: int) -> Sample:
    return bench.peer("floor", players)


def arena(bench: Bench, players: int) -> Sample:
    return bench.tickbox("arena", players)


# In the order of a run, which keeps what is compared close in time.
MEASURES: dict[str, Measure] = {
    "Colyseus, 256": lambda bench: bench.peer("colyseus", 256),
    "plain ENet, 256": lambda bench: bench.peer("plain", 256),
    "plaintext, 256": lambda bench: bench.tickbox("arena", 256, "--plaintext"),
    "floor, 256": lambda bench: floor(bench, 256),
    "encrypted, 256": lambda bench: arena(bench, 256),
    "WebSocket, 256": lambda bench: bench.tickbox("arena", 256, websocket=True),
    "TCP floor, 256": lambda bench: bench.peer("tcp_floor", 256),
    "UDP at 100 ms": lambda bench: bench.tickbox("arena", 256, link=Link(100, 10, 1)),
    "WebSocket at 100 ms": lambda bench: bench.tickbox("arena", 256, link=Link(100, 10), websocket=True),
    "UDP on the bad network": lambda bench: bench.tickbox("arena", 256, link=Link(150, 30, 10)),
    "with --data, 256": lambda bench: bench.tickbox("arena", 256, data=True),
    "controllers, 256": lambda bench: bench.tickbox("controlled", 256),
    "shooter, 256": lambda bench: bench.tickbox("shooter", 256),
    "plaintext, 1,024": lambda bench: bench.tickbox("arena", 1024, "--plaintext"),
    "floor, 1,024": lambda bench: floor(bench, 1024),
    "encrypted, 1,024": lambda bench: arena(bench, 1024),
    "one match of 1,000": lambda bench: bench.tickbox("open_world", 1000),
    "floor, half a core": lambda bench: bench.at_half_a_core(floor),
    "encrypted, half a core": lambda bench: bench.at_half_a_core(arena),
    "rollback, controller": lambda bench: bench.rollback("controlled"),
    "rollback, arena": lambda bench: bench.rollback("arena"),
    "Box2D": lambda bench: bench.box2d(),
    "crowd": lambda bench: bench.physics("crowd"),
    "crowd times six": lambda bench: bench.physics("crowd", 6),
    "maze": lambda bench: bench.physics("maze"),
    "Box2D's discs": lambda bench: bench.box2d_discs(),
    "discs": lambda bench: bench.physics("discs"),
    "discs times five": lambda bench: bench.physics("discs", 5),
    "resting pile": lambda bench: bench.physics("pile"),
}

FIGURES = {"players": "Players", "cpu_us": "CPU µs a player a tick", "load_percent": "Core %",
           "bytes": "Bytes a player a second", "memory_mb": "Memory MB", "late_percent": "Late ticks %",
           "wire_bytes": "Both ways, with headers", "main_percent": "Main thread %", "latency_ms": "Input p99 ms",
           "checkpoint_percent": "Checkpoints add %",
           "delivered": "Delivered", "tick_ms": "CPU ms a tick", "rollback_us": "Client µs a rollback"}


@dataclass(frozen=True)
class Row:
    """It is met by a ratio of at most `most_ratio`, or by a figure under `under`. With neither, it only informs."""
    group: str
    figure: str
    subject: str
    peer: str | None
    most_ratio: float | None = None
    under: float | None = None


ROWS = [
    Row("cpu", "cpu_us", "plaintext, 256", "floor, 256", 1.15),
    Row("cpu", "cpu_us", "plaintext, 1,024", "floor, 1,024", 1.15),
    Row("cpu", "cpu_us", "encrypted, 256", "floor, 256", 1.25),
    Row("cpu", "cpu_us", "encrypted, 1,024", "floor, 1,024", 1.25),
    Row("websocket", "cpu_us", "WebSocket, 256", "floor, 256", 2.5),
    Row("websocket", "cpu_us", "WebSocket, 256", "TCP floor, 256"),
    Row("websocket", "main_percent", "WebSocket, 256", None, under=10),
    Row("links", "bytes", "UDP at 100 ms", None, under=2400),
    Row("links", "bytes", "WebSocket at 100 ms", None, under=2400),
    Row("links", "bytes", "UDP on the bad network", None, under=4000),
    Row("links", "cpu_us", "UDP at 100 ms", "floor, 256"),
    Row("links", "cpu_us", "WebSocket at 100 ms", "floor, 256"),
    Row("links", "wire_bytes", "UDP at 100 ms", "floor, 256"),
    Row("links", "wire_bytes", "WebSocket at 100 ms", "TCP floor, 256"),
    Row("data", "cpu_us", "with --data, 256", "encrypted, 256"),
    Row("data", "checkpoint_percent", "with --data, 256", None, under=5),
    Row("match", "load_percent", "one match of 1,000", None, under=50),
    Row("match", "latency_ms", "one match of 1,000", None, under=100),
    Row("plain", "cpu_us", "plaintext, 256", "plain ENet, 256"),
    Row("bytes", "cpu_us", "plaintext, 256", "Colyseus, 256"),
    Row("bytes", "bytes", "plaintext, 256", "Colyseus, 256", 1 / 3),
    Row("crowd", "tick_ms", "crowd", "Box2D", 1 / 28),
    Row("scale", "tick_ms", "crowd times six", "crowd", 7),
    Row("maze", "tick_ms", "maze", "crowd", 1 / 4),
    Row("discs", "tick_ms", "discs", "Box2D's discs", 1 / 6),
    Row("discs", "tick_ms", "discs times five", "discs", 6.5),
    Row("discs", "tick_ms", "resting pile", "discs"),
    Row("memory", "memory_mb", "encrypted, 1,024", None, under=32),
    Row("shooter", "cpu_us", "shooter, 256", "encrypted, 256", 1.5),
    Row("controllers", "cpu_us", "controllers, 256", "encrypted, 256", 1.2),
    Row("rollback", "rollback_us", "rollback, controller", "rollback, arena"),
    Row("late", "late_percent", "encrypted, half a core", "floor, half a core", 1, under=1),
]


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def ratio(value: float) -> str:
    return f"1/{1 / value:.3g}" if 0 < value < 0.5 else f"{value:.2f}×"


def median(samples: list[Sample], figure: str) -> float:
    return statistics.median(sample.figures[figure] for sample in samples)


def judge(row: Row, samples: Samples) -> tuple[list[str], bool]:
    """Returns the row's cells, and whether it is sound."""
    ours = median(samples[row.subject], row.figure)
    theirs = median(samples[row.peer], row.figure) if row.peer else 0
    targets = {}
    if row.under is not None:
        targets[f"under {row.under}"] = ours < row.under
    if row.most_ratio is not None:
        targets[f"at most {ratio(row.most_ratio)}"] = ours <= row.most_ratio * theirs
    missed = bool(targets) and not any(targets.values())
    flagged = any(sample.doubts for name in (row.subject, row.peer) if name for sample in samples[name])
    verdict = ["MISSED" if missed else "met"] * bool(targets) + ["FLAGGED"] * flagged
    cells = [FIGURES[row.figure], f"{row.subject}: {number(ours)}", f"{row.peer}: {number(theirs)}" if row.peer else "",
             ratio(ours / theirs) if theirs else "", ", or ".join(targets), ", ".join(verdict)]
    return cells, not missed and not flagged


def print_table(heads: list[str], rows: list[list[str]]) -> None:
    widths = [max(3, *map(len, column)) for column in zip(heads, *rows)]
    for cells in heads, ["-" * width for width in widths], *rows:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(cells, widths)) + " |")
    print()


def print_medians(samples: Samples) -> None:
    shown = [figure for figure in FIGURES if any(figure in taken[0].figures for taken in samples.values())]
    print_table(["Medians", *(FIGURES[figure] for figure in shown)],
                [[name, *(number(median(taken, figure)) if figure in taken[0].figures else "" for figure in shown)]
                 for name, taken in samples.items()])
    for name, taken in samples.items():
        if flagged := [sample for sample in taken if sample.doubts]:
            doubts = sorted({doubt for sample in flagged for doubt in sample.doubts})
            print(f"- {name}: flagged in {len(flagged)} of {len(taken)} runs: {'; '.join(doubts)}.")


def take_samples(bench: Bench, rows: list[Row], runs: int) -> Samples:
    samples: Samples = {name: [] for name in MEASURES if any(name in (row.subject, row.peer) for row in rows)}
    for run in range(1, runs + 1):
        for name, taken in samples.items():
            taken.append(MEASURES[name](bench))
            figures = (f"{figure}={number(value)}" for figure, value in taken[-1].figures.items())
            print(f"Run {run} of {runs}: {name}:", *figures, *(f"({doubt})" for doubt in taken[-1].doubts),
                  file=sys.stderr)
    return samples


def parse_arguments() -> argparse.Namespace:
    groups = list(dict.fromkeys(row.group for row in ROWS))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", nargs="+", choices=groups, default=groups, metavar="ROW",
                        help=f"any of {', '.join(groups)} (default: all)")
    parser.add_argument("--runs", type=int, default=3, help="of each measurement (default 3)")
    parser.add_argument("--seconds", type=int, default=6, help="for which a server is measured (default 6)")
    parser.add_argument("--build", type=Path, default=HERE.parent.parent / "build",
                        help="the folder with an optimised tickbox and tickbox-load; the peers are built in it too")
    arguments = parser.parse_args()
    if arguments.runs < 1 or not 2 <= arguments.seconds <= 600:
        parser.error("--runs is at least 1, and --seconds is from 2 to 600")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    rows = [row for row in ROWS if row.group in arguments.rows]
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # each player has a socket
    try:
        if not (arguments.build / "tickbox").is_file():
            raise BenchError(f"there is no tickbox in {arguments.build}: run `./run build` first")
        samples = take_samples(Bench(arguments.build.resolve(), arguments.seconds), rows, arguments.runs)
    except (BenchError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    print(f"{hardware()}. Interleaved runs: {arguments.runs}, with {arguments.seconds} s a server.\n")
    judged = [judge(row, samples) for row in rows]
    print_table(["Figure", "Tickbox", "Beside", "Ratio", "Target", "Result"], [cells for cells, _ in judged])
    print_medians(samples)
    return 0 if all(sound for _, sound in judged) else 1
