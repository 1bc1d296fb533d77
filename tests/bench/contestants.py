"""Builds Tickbox's peers, and takes one measurement of any of them or of Tickbox."""

import functools
import json
import re
import shutil
import subprocess
import tempfile
import time
import urllib.request
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable

from processes import BenchError, Command, Program, idle_s, loopback_bytes, run_to_end, running, two_cores

HERE = Path(__file__).resolve().parent
PEERS = HERE / "peers"
GAMES = {"arena": HERE / "arena", "controlled": HERE / "controlled_arena", "open_world": HERE / "open_world",
         "shooter": HERE.parent.parent / "server/games/shooter"}
TICK_RATE = 60
# For a JIT, and for a countdown.
WARM_UP_S = {"floor": 2, "tcp_floor": 2, "plain": 3, "colyseus": 6, "arena": 3, "controlled": 3, "shooter": 5,
             "open_world": 6}
FULL_CORE = 0.9
LEAST_DELIVERED = 0.99
ROLLBACK_PLAYERS = 64
JOINING_S = 0.9  # three round trips of 300 ms, before the first snapshot
# No client can predict this rule, so every snapshot makes it roll back.
SHOVE = """on = { tick = function(match)
  for _, player in ipairs(match.players) do player.x = player.x + match.tick % 2 - 0.5 end
end },"""

TickCounter = Callable[[], tuple[float, float]]  # all ticks so far, and the late ones


@dataclass
class Sample:
    figures: dict[str, float]
    doubts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Link:
    latency_ms: int = 0
    jitter_ms: int = 0
    loss_percent: int = 0


def watch(server: Program, players: int, seconds: float, count_ticks: TickCounter | None) -> Sample:
    """Measures a loaded server from now on."""
    def read() -> list[float]:
        return [*(count_ticks() if count_ticks else (0, 0)), time.monotonic(), server.cpu_s(),
                server.main_thread_cpu_s(), loopback_bytes(), *map(idle_s, two_cores())]

    before = read()
    time.sleep(seconds)
    ticks, late, elapsed, cpu, main_cpu, wire, *idle = (now - then for now, then in zip(read(), before))
    figures = {"cpu_us": cpu * 1e6 / (players * TICK_RATE * elapsed), "load_percent": 100 * cpu / elapsed,
               "memory_mb": server.resident_mb(), "players": players, "main_percent": 100 * main_cpu / cpu,
               "wire_bytes": wire / (players * elapsed)}
    if count_ticks:
        figures["late_percent"] = 100 * late / ticks if ticks else 100
    return Sample(figures, [f"the {whose} core was nearly full" for whose, rest in zip(("server's", "load's"), idle)
                            if 1 - rest / elapsed > FULL_CORE])


def note_delivery(sample: Sample, delivered: float, bytes_per_player_s: float, lost: float = 0) -> Sample:
    sample.figures |= {"delivered": delivered, "bytes": bytes_per_player_s}
    if delivered < LEAST_DELIVERED - lost:
        sample.doubts.append(f"under {LEAST_DELIVERED - lost:.2f} of the snapshots arrived")
    return sample


def count_floor_ticks(server: Program) -> tuple[float, float]:
    ticks, late = re.findall(r"ticks (\d+) (\d+)\n", server.output)[-1]
    return int(ticks), int(late)


def read_metrics(port: str) -> str:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}/metrics", timeout=10) as reply:
        return str(reply.read().decode())


def count_tickbox_ticks(port: str) -> tuple[float, float]:
    buckets = dict(re.findall(r'tickbox_tick_lateness_seconds_bucket\{le="(.*)"\} (.*)', read_metrics(port)))
    return float(buckets["+Inf"]), float(buckets["+Inf"]) - float(buckets["0.001"])


def build_step(command: Command, needs: str, folder: Path) -> None:
    try:
        subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True, text=True)
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        raise BenchError(f"{command[0]} failed; this peer needs {needs}\n{getattr(error, 'stderr', error)}") from None


@dataclass(frozen=True)
class Bench:
    build: Path
    seconds: int

    @property
    def workshop(self) -> Path:
        folder = self.build / "peers"
        folder.mkdir(exist_ok=True)
        return folder

    @functools.cache
    def compiled(self, source: str, needs: str, *libraries: str) -> Path:
        program = self.workshop / Path(source).stem
        compiler = "c++" if source.endswith(".cpp") else "cc"
        build_step([compiler, "-O2", "-o", program, PEERS / source, *libraries], needs, self.workshop)
        return program

    @functools.cache
    def colyseus_folder(self) -> Path:
        folder = self.workshop / "colyseus"
        shutil.copytree(PEERS / "colyseus", folder, dirs_exist_ok=True)
        build_step(["npm", "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"],
                   "Node.js 20 or later, and npm", folder)
        return folder

    def peer_commands(self, name: str, players: int) -> tuple[Command, Command]:
        """The server's, less its lifetime; and the load's, less its arguments."""
        if name == "colyseus":
            return ["node", self.colyseus_folder() / "server.js"], ["node", self.colyseus_folder() / "load.js"]
        needs = "what `./run build` installs"
        if name == "plain":
            server, load = (self.compiled(f"plain_{part}.c", needs, "-lenet", "-luv", "-lmsgpackc")
                            for part in ("server", "load"))
            return [server, players], [load]
        return ([self.compiled(f"{name}_server.c", needs)],
                [self.compiled("floor_load.c", needs), "tcp" if name == "tcp_floor" else "udp"])

    def peer(self, name: str, players: int) -> Sample:
        serve, play = self.peer_commands(name, players)
        server_core, load_core = two_cores()
        with running([*serve, WARM_UP_S[name] + self.seconds + 120], server_core) as server:
            port = server.wait_for(r"port (\d+)\n")[1]
            with running([*play, port, players, WARM_UP_S[name], self.seconds + 1], load_core) as load:
                load.wait_for("begin", WARM_UP_S[name])
                counter = functools.partial(count_floor_ticks, server) if name == "floor" else None
                sample = watch(server, players, self.seconds, counter)
                snapshots, size, elapsed = map(float, load.wait_for(r"end (\S+) (\S+) (\S+)\n").groups())
        return note_delivery(sample, snapshots / (players * TICK_RATE * elapsed), size / (players * elapsed))

    def tickbox(self, game: str, players: int, *load_flags: str, link: Link = Link(), websocket: bool = False,
                data: bool = False) -> Sample:
        server_core, load_core = two_cores()
        serve = [self.build / "tickbox", "serve", GAMES[game], "--port", 0, "--http-port", 0, "--max-load", 100]
        with (tempfile.TemporaryDirectory() as folder,
              running(serve + ["--data", folder] * data, server_core) as server):
            address = server.wait_for(r"on (\S+) \(UDP\)")[1]
            http_port = server.wait_for(r"http://127\.0\.0\.1:(\d+)/")[1]
            play = [self.build / "tickbox-load", f"ws://127.0.0.1:{http_port}" if websocket else address, "--json",
                    "--players", players, "--ramp", 4 if game == "open_world" else 1,
                    "--seconds", WARM_UP_S[game] + self.seconds + 1, *load_flags,
                    "--latency", link.latency_ms, "--jitter", link.jitter_ms, "--loss", link.loss_percent]
            with running(play, load_core) as load:
                time.sleep(WARM_UP_S[game])
                sample = watch(server, players, self.seconds, functools.partial(count_tickbox_ticks, http_port))
                if data:
                    spent = float(re.findall(r"\ntickbox_checkpoint_seconds_total (.*)", read_metrics(http_port))[0])
                    sample.figures["checkpoint_percent"] = 100 * spent / (server.cpu_s() - spent)
                load.process.wait()
                report = json.loads(load.wait_for(r"(?s)\{.*\}")[0])
        if report["tester"]["bottleneck"]:
            sample.doubts.append("tickbox-load was the bottleneck")
        if report["connected"] < players:
            sample.doubts.append("some players were not connected at the end")
        sample.figures["latency_ms"] = report["input_latency_ms"]["p99"]
        return note_delivery(sample, report["delivered"], report["bytes_per_player_s"], link.loss_percent / 100)

    def client_report(self, game: Path) -> dict[str, Any]:
        """What tickbox-load says of its players, at a round trip of 300 ms."""
        server_core, load_core = two_cores()
        with running([self.build / "tickbox", "serve", game, "--port", 0, "--http-port", 0], server_core) as server:
            play = [self.build / "tickbox-load", server.wait_for(r"on (\S+) \(UDP\)")[1], "--json", "--latency", 300,
                    "--players", ROLLBACK_PLAYERS, "--seconds", self.seconds + 2]
            with running(play, load_core) as load:
                return dict(json.loads(load.wait_for(r"(?s)\{.*\}\n", self.seconds)[0]))

    def rollback(self, game: str) -> Sample:
        """What clients spend when every snapshot corrects them, beyond what they spend when none does."""
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(GAMES[game], folder, dirs_exist_ok=True)
            source = Path(folder, "game.lua")
            source.write_text(source.read_text().replace("return {", "return { " + SHOVE))
            calm, shoved = self.client_report(GAMES[game]), self.client_report(Path(folder))
        cores = shoved["tester"]["cpu"] - calm["tester"]["cpu"]
        snapshots = ROLLBACK_PLAYERS * TICK_RATE * shoved["delivered"] * (1 - JOINING_S / shoved["seconds"])
        doubts = {"tickbox-load was the bottleneck": calm["tester"]["bottleneck"] or shoved["tester"]["bottleneck"],
                  "the rule did not decide the corrections": calm["corrections"] > 0.05 or shoved["corrections"] < 0.5}
        return Sample({"rollback_us": cores * 1e6 / snapshots}, [doubt for doubt, holds in doubts.items() if holds])

    @functools.cache
    def players_for_half_a_core(self, measure: Callable[["Bench", int], Sample]) -> int:
        trial = measure(self, 768).figures
        return min(max(round(trial["players"] * 50 / trial["load_percent"] / 16), 1), 128) * 16

    def at_half_a_core(self, measure: Callable[["Bench", int], Sample]) -> Sample:
        sample = measure(self, self.players_for_half_a_core(measure))
        if not 35 <= sample.figures["load_percent"] <= 65:
            sample.doubts.append("the load was far from half a core")
        return sample

    def box2d(self) -> Sample:
        report = json.loads(run_to_end([self.compiled("box2d.cpp", "g++ and libbox2d-dev", "-lbox2d")])[0])
        sound = report["pairs"] == report["brute_force_pairs"] and report["over_1px_in_wall"] == 0
        return Sample({"tick_ms": report["us_per_step"] / 1000}, [] if sound else ["Box2D's result was wrong"])

    def box2d_discs(self) -> Sample:
        report = json.loads(run_to_end([self.compiled("box2d_discs.cpp", "g++ and libbox2d-dev", "-lbox2d")])[0])
        doubts = [] if report["inside"] == 2000 else ["Box2D lost a disc"]
        return Sample({"tick_ms": report["us_per_step"] / 1000}, doubts)

    def physics(self, game: str, scale: int = 1) -> Sample:
        """Like Box2D's, the figure leaves out loading and the first 60 ticks."""
        source = (HERE / game / "game.lua").read_text()
        ticks = max(300, 1200 // scale)
        spent = []
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "game.lua").write_text(source.replace("SCALE = 1", f"SCALE = {scale}"))
            script = Path(folder, "script.json")
            for length in 60, 60 + ticks:
                script.write_text(json.dumps({"players": ["a"], "ticks": length}))
                spent.append(run_to_end([self.build / "tickbox", "simulate", folder, script, "--summary"])[1])
        return Sample({"tick_ms": (spent[1] - spent[0]) * 1000 / ticks})
