"""The single libraries that `./run sdk` builds need nothing else, and play."""

import os
import re
import shutil

import pytest

from programs import ROOT, write_game
from sdk import FUNCTIONS, WALK, output_of, write_guide_client
from serving import Server

pytestmark = pytest.mark.slow

SHIPPED = ROOT / "build" / "sdk"
MINGW = "x86_64-w64-mingw32"


@pytest.fixture
def source(tmp_path):
    with Server(write_game(tmp_path / "game", WALK), "--require-encryption") as server:
        yield write_guide_client(tmp_path / "client", server.address)


@pytest.mark.skipif(not (SHIPPED / "libtickbox.so").exists(), reason="`./run sdk` has not been run")
def test_the_library_for_linux(source):
    library = shutil.copy(SHIPPED / "libtickbox.so", source.parent)
    needed = re.findall(r"NEEDED +(\S+?)\.so", output_of("objdump", "-p", library))
    assert {name for name in needed if not name.startswith("ld-linux")} == {"libc", "libm"}
    assert set(output_of("nm", "-Dj", "--defined-only", library).split()) == FUNCTIONS
    output_of("cc", source, f"-I{SHIPPED}", "-L.", "-ltickbox", "-Wl,-rpath,$ORIGIN", cwd=source.parent)
    assert output_of(source.parent / "a.out") == "ding\n\n"


@pytest.mark.skipif(not ((SHIPPED / "tickbox.dll").exists() and shutil.which("wine")),
                    reason="Wine is not installed, or `./run sdk windows` has not been run")
def test_the_library_for_windows_under_wine(source, tmp_path):
    library = shutil.copy(SHIPPED / "tickbox.dll", source.parent)
    needed = re.findall(r"DLL Name: (\S+)\.dll", output_of(f"{MINGW}-objdump", "-p", library))
    assert {name.lower() for name in needed} == {"advapi32", "kernel32", "msvcrt", "winmm", "ws2_32"}
    output_of(f"{MINGW}-gcc", source, f"-I{SHIPPED}", library, "-o", "game.exe", cwd=source.parent)
    # Without the overrides, a new prefix would offer to download Mono and Gecko.
    wine = {"PATH": os.environ["PATH"], "WINEPREFIX": str(tmp_path / "wine"), "WINEDLLOVERRIDES": "mscoree,mshtml="}
    try:
        assert output_of("wine", "game.exe", cwd=source.parent, env=wine).split() == ["ding"]
    finally:
        output_of("wineserver", "--wait", env=wine)
        shutil.rmtree(tmp_path / "wine")
