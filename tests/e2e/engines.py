"""Runs clients in other engines: Godot, Mono and Phaser. A test of one that is not installed is skipped."""

import contextlib
import functools
import os
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from programs import BUILD, ROOT
from sdk import OPTIMISED, output_of

SDK = ROOT / "client-sdk"
CLIENTS = ROOT / "tests" / "e2e" / "sdk_clients"
GODOT = ROOT / "build" / "godot" / "godot"
PHASER = SDK / "examples" / "phaser"

needs_godot = pytest.mark.skipif(not (OPTIMISED / "tickbox_godot.so").exists(), reason="Godot is not installed")
needs_mono = pytest.mark.skipif(not shutil.which("mcs"), reason="Mono is not installed")
needs_phaser = pytest.mark.skipif(not (PHASER / "node_modules" / "phaser").exists(), reason="Phaser is not installed")


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()


@contextlib.contextmanager
def virtual_display(home):
    """Yields the environment for a program on the display."""
    with running("Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset",
                 stdout=subprocess.PIPE, text=True) as display:
        yield {"PATH": os.environ["PATH"], "HOME": str(home), "ALSOFT_DRIVERS": "null",
               "DISPLAY": ":" + display.stdout.readline().strip()}


def godot_project(folder, **scripts):
    """The example with the addon, and a scene for each of the scripts. Returns the command that runs it."""
    shutil.copytree(SDK / "godot" / "example", folder)
    shutil.copytree(SDK / "godot" / "addons", folder / "addons")
    shutil.copy(OPTIMISED / "tickbox_godot.so", folder / "addons" / "tickbox")
    (folder / ".godot").mkdir()  # as `./run godot` does
    (folder / ".godot" / "extension_list.cfg").write_text("res://addons/tickbox/tickbox.gdextension\n")
    for name, script in scripts.items():
        (folder / f"{name}.gd").write_text(script)
        (folder / f"{name}.tscn").write_text((folder / "entity.tscn").read_text().replace("entity.gd", f"{name}.gd"))
    command = ["env", f"HOME={folder}", GODOT, "--path", folder, "--audio-driver", "Dummy", "--max-fps", "60"]
    output_of(*command, "--headless", "--import")
    return command


def mono_program(folder, *sources):
    """Returns the command that runs it."""
    output_of("mcs", "-unsafe", "-warnaserror", f"-out:{folder}/game.exe", *(SDK / "csharp").glob("*.cs"), *sources)
    shutil.copy(OPTIMISED / "libtickbox.so", folder)
    return ["mono", folder / "game.exe"]


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def phaser_site(folder, script=None):
    """Serves the example, or another script in its place, from an origin of its own. Yields the page's address."""
    (folder / "node_modules").mkdir(parents=True)
    shutil.copy(PHASER / "index.html", folder)
    (folder / "main.js").write_text(script or (PHASER / "main.js").read_text())
    (folder / "node_modules" / "phaser").symlink_to(PHASER / "node_modules" / "phaser")
    (folder / "node_modules" / "tickbox").symlink_to(BUILD / "share" / "sdk")
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=folder)) as site:
        threading.Thread(target=site.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}/"
        finally:
            site.shutdown()
