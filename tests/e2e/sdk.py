"""What tests of the SDK share: where its library is, how to run LuaJIT over it, its header and its guide."""

import os
import re
import runpy
import subprocess

from programs import BUILD, ROOT

INCLUDE = ROOT / "client-sdk" / "include"
LOVE = ROOT / "client-sdk" / "love"
TOOLS = ROOT / "client-sdk" / "tools"
Header = runpy.run_path(TOOLS / "c_header.py")["Header"]

# A build without sanitizers, as users get it. `./run test` makes both.
OPTIMISED = ROOT / "build" if "TICKBOX_SANITIZE:BOOL=OFF" not in (BUILD / "CMakeCache.txt").read_text() else BUILD


def output_of(*command, status=0, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def luajit_environment():
    """For a `luajit` in which `require "tickbox"` works: under ASan, where the build has a runtime to preload."""
    runtime = re.search(r"libasan\S* => (/\S+)", output_of("ldd", BUILD / "libtickbox.so"))
    library = (BUILD if runtime else OPTIMISED) / "libtickbox.so"
    preload = {"LD_PRELOAD": runtime[1]} if runtime else {}
    return {**os.environ, **preload, "TICKBOX_LIBRARY": str(library), "LUA_PATH": f"{LOVE}/?.lua;;"}


FUNCTIONS = set(Header(INCLUDE / "tickbox.h").functions)
OWN_PAGES = {"lua": ["love"], "js": ["javascript"], "gdscript": ["godot"], "csharp": ["csharp"]}


def guide_code(language, address="127.0.0.1:7777", pages=None):
    """The blocks in a language of its own page and then of the SDK's guide, for a server at `address`."""
    paths = [ROOT / "docs" / f"{page}.md" for page in pages or [*OWN_PAGES.get(language, []), "sdk"]]
    guide = "".join(path.read_text(encoding="utf-8") for path in paths).replace("127.0.0.1:7777", address)
    return re.findall(rf"^```{language}\n(.*?)^```", guide, re.DOTALL | re.MULTILINE)


def write_guide_client(folder, address):
    """The guide's C client, as main.c. Against a server of WALK, it prints "ding" and ends."""
    folder.mkdir(exist_ok=True)
    (folder / "main.c").write_text(guide_code("c", address)[0])
    (folder / "engine.h").write_text((ROOT / "tests" / "e2e" / "sdk_clients" / "engine.h").read_text())
    return folder / "main.c"


def luajit(script, **options):
    """Returns what it prints. The script has `tickbox`, and the functions of sdk_clients/prelude.lua."""
    prelude = ROOT / "tests" / "e2e" / "sdk_clients" / "prelude.lua"
    command = ["luajit", "-e", f"dofile [[{prelude}]]", "-"]
    return output_of(*command, input=script, **{"env": luajit_environment(), **options})


# A coin lies to the right of the spawn point.
WALK = {
    "name": "walk",
    "world": {"w": 400, "h": 200},
    "round": {"countdown": 0},
    "kinds": {
        "player": {"w": 20, "h": 20, "control": "top_down", "speed": 400, "color": "#ff3300"},
        "coin": {"radius": 8, "pickup": 10, "respawn": 0.1},
    },
    "objects": [
        {"kind": "spawn", "x": 20, "y": 50},
        {"kind": "coin", "x": 80, "y": 52},
        {"kind": "wall", "x": 100, "y": 0, "w": 10, "h": 200},
    ],
}
