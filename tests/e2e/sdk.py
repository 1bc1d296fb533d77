"""Where the client library is, and how to run LuaJIT with the LÖVE module over it."""

import os
import re
import subprocess

from programs import BUILD, ROOT

INCLUDE = ROOT / "client-sdk" / "include"
LOVE = ROOT / "client-sdk" / "love"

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
