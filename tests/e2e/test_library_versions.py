"""The build and the start refuse a Lua or an ENet that the server was not written for."""

import os
import re
import subprocess

import pytest

from programs import ROOT, tickbox
from sdk import output_of


def lua_header(minor):
    return f'#define LUA_VERSION_MAJOR\t"5"\n#define LUA_VERSION_MINOR\t"{minor}"\n#define LUA_VERSION_RELEASE\t"6"\n'


def enet_header(patch):
    return f"#define ENET_VERSION_MAJOR 1\n#define ENET_VERSION_MINOR 3\n#define ENET_VERSION_PATCH {patch}\n"


def configure(folder, module, header, text, *settings):
    """Configures the project, with pkg-config finding `module` in a folder that holds just this header."""
    (folder / header).parent.mkdir(exist_ok=True)
    (folder / header).write_text(text)
    (folder / f"{module}.pc").write_text(f"Name: {module}\nDescription:\nVersion: 9\nCflags: -I{folder}\n")
    command = ["cmake", "-GNinja", "-S", ROOT, "-B", folder / "build", "-DTICKBOX_WEB=OFF", *settings]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PKG_CONFIG_PATH": str(folder)})


@pytest.mark.parametrize("module, header, text, needed, found", [
    pytest.param("lua5.4", "lua.h", lua_header(3), "Lua 5.4", "Lua 5.3", marks=pytest.mark.slow),
    ("lua5.4", "lua.h", "#define LUA_VERSION_MAJOR_N\t5\n#define LUA_VERSION_MINOR_N\t5\n", "Lua 5.4", "Lua 5.5"),
    pytest.param("libenet", "enet/enet.h", enet_header(16), "ENet 1.3.17 or 1.3.18", "ENet 1.3.16",
                 marks=pytest.mark.slow),
    pytest.param("libenet", "enet/enet.h", enet_header(19), "ENet 1.3.17 or 1.3.18", "ENet 1.3.19",
                 marks=pytest.mark.slow),
], ids=["Lua 5.3", "Lua 5.5", "ENet 1.3.16", "ENet 1.3.19"])
def test_the_build_refuses_other_headers(tmp_path, module, header, text, needed, found):
    done = configure(tmp_path, module, header, text)
    assert done.returncode == 1
    assert f"needs {needed}, but {tmp_path / header} is {found}." in " ".join(done.stderr.split())


@pytest.mark.slow
def test_the_sdk_alone_takes_any_enet(tmp_path):
    done = configure(tmp_path, "libenet", "enet/enet.h", enet_header(19), "-DTICKBOX_SERVER=OFF")
    assert done.returncode == 0, done.stderr
    assert f"TICKBOX_ENET_INCLUDE_DIR:PATH={tmp_path}\n" in (tmp_path / "build" / "CMakeCache.txt").read_text()


def test_the_build_refuses_a_named_folder_without_luas_source(tmp_path):
    done = configure(tmp_path, "unused", "lua.h", lua_header(4), f"-DTICKBOX_LUA_SOURCE={tmp_path}")
    assert done.returncode == 1
    assert "does not hold the source of Lua 5.4" in " ".join(done.stderr.split())


@pytest.mark.parametrize("source, message", [
    ("double lua_version(void *state) { return 505; }", r"built for Lua 5\.4, but loaded Lua 5\.5"),
    ("unsigned enet_linked_version(void) { return 0x010313; }",
     r"built for ENet 1\.3\.1[78], but loaded ENet 1\.3\.19"),
], ids=["Lua", "ENet"])
def test_the_start_refuses_another_library(tmp_path, source, message):
    output_of("cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "other.so", input=source)
    preloaded = {"LD_PRELOAD": str(tmp_path / "other.so"), "ASAN_OPTIONS": "exitcode=99:verify_asan_link_order=0"}
    done = tickbox("check", "coins", status=1, env=os.environ | preloaded)
    assert re.fullmatch(f"tickbox: {message}\n", done.stderr) and not done.stdout
