"""Games made with a released SDK work with today's library and today's server."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from hills import HILLS
from programs import ROOT, Lua, tickbox, write_game
from releases import FIXTURES, each_release  # noqa: F401
from restarting import lasting
from sdk import INCLUDE, OPTIMISED, Header, luajit, luajit_environment, output_of
from serving import Server

TODAYS_LIBRARY = [OPTIMISED / "libtickbox.so", f"-Wl,-rpath,{OPTIMISED}"]


@pytest.fixture
def server():
    with Server(FIXTURES / "game", "--threads", 2) as running:
        yield running


def compile_player(folder, include, *libraries):
    output_of("cc", FIXTURES / "player.c", "-I", include, *libraries, "-o", folder / "player")
    return folder / "player"


def layout_checks(header):
    """C that compiles only if each released type, constant and function is the same in today's header."""
    def check(condition, message):
        return f'_Static_assert({condition}, "{message}");'

    today = Header(INCLUDE / "tickbox.h")
    lines = ["#include <tickbox.h>"]
    for declaration in header.declarations:
        if "{" in declaration:
            lines.append(re.sub(r"\bTBX_\w+|\w+$", r"old_\g<0>", declaration) + ";")
    for name, function in header.functions.items():
        lines += [check(f"sizeof &{name}", f"{name} is gone"), function.declaration + ";"]
    for name, values in header.enums.items():
        lines.append(check(f"sizeof({name}) == sizeof(old_{name})", f"{name} has another size"))
        lines += [check(f"(int){value} == (int)old_{value}", f"{value} has another value") for value in values]
    for name, fields in header.structs.items():
        for kind, field, _ in fields:
            lines.append(check(f"offsetof({name}, {field}) == offsetof(old_{name}, {field})", f"{name}.{field} moved"))
            lines.append(check(f"_Generic(({name}){{0}}.{field}, {kind}: 1, default: 0)",
                               f"{name}.{field} has another type"))
        added = {field.name for field in today.structs[name]} - {field.name for field in fields}
        if name == "tbx_client_options":
            # An old caller's padding is not zero, and the library would read it as the new option.
            lines += [check(f"offsetof({name}, {field}) >= sizeof(old_{name})", f"{field} lies in released padding")
                      for field in added]
        elif name not in header.results:
            lines.append(check(int(not added), f"{name} may not grow"))
    return "\n".join(lines)


def test_its_structs_enums_and_functions_are_unchanged(release):
    header = Header(release.include / "tickbox.h")
    assert len(header.structs) > 10 and len(header.enums) > 3 and len(header.functions) > 30
    output_of("cc", "-fsyntax-only", "-I", INCLUDE, "-x", "c", "-", input=layout_checks(header))


def test_a_program_compiled_with_its_header_plays_with_todays_library(release, server, tmp_path):
    assert output_of(compile_player(tmp_path, release.include, *TODAYS_LIBRARY), server.address) == "left\n"


def test_a_program_written_for_it_compiles_with_todays_header(server, tmp_path):
    assert output_of(compile_player(tmp_path, INCLUDE, *TODAYS_LIBRARY), server.address) == "left\n"


def play_in_lua(release, server, script=None, **variables):
    variables |= {"LUA_PATH": f"{release.source}/client-sdk/love/?.lua", "ADDRESS": server.address}
    script = script or (FIXTURES / "player.lua").read_text(encoding="utf-8")
    return luajit(script, env=luajit_environment() | variables)


def test_its_love_binding_plays_with_todays_library(release, server):
    assert play_in_lua(release, server) == "left\n"


def walk_over_hills(release, folder, **variables):
    """The player crosses to the far edge. A platform overhead has had its speed changed. Returns the walls."""
    lift = {"kind": "wall", "name": "lift", "w": 40, "h": 8, "speed": 5, "path": [[0, 20], [600, 20]]}
    rules = Lua("""{ tick = function(match)
        if match.time > 0.1 then match:find("lift").speed = 30 end
        match:find("lift").shared.x = match:find("lift").x
    end }""")
    with Server(write_game(folder, HILLS | {"objects": [*HILLS["objects"], lift], "on": rules})) as server:
        return play_in_lua(release, server, """
            local client, highest = join { address = os.getenv("ADDRESS"), timeout = 30 }, math.huge
            client:move(1, 0)
            wait_until(function()
              local you = client:you()
              highest = math.min(highest, you.y)
              for w in client:walls() do
                local across = math.min(you.server_x + you.w, w.x + w.w) - math.max(you.server_x, w.x)
                local inside = across > 0.001 and you.server_y + you.h > w.y + 0.001 and you.server_y < w.y + w.h
                assert(w.one_way or not inside, "the true player is inside a wall")
              end
              return you.x > 620
            end, client)
            assert(highest < 245, highest)
            for e in client:entities() do
              if e.name == "lift" then assert(e.shared.x > 20 and math.abs(e.server_x - e.shared.x) < 0.001) end
            end
            for w in client:walls() do print(w.x, w.y, w.w, w.h, w.one_way, w.visible) end""", **variables)


def test_its_love_binding_gets_slopes_as_steps_from_todays_library(release, tmp_path):
    assert "102.5\t318\t2.5\t2\tfalse\ttrue\n" in walk_over_hills(release, tmp_path)


@pytest.fixture(scope="module")
def built(release):
    """The build folder of the released SDK, native and WebAssembly."""
    folder = release.source / "build"
    output_of("cmake", "-S", release.source, "-B", folder, "-G", "Ninja", "-DTICKBOX_SERVER=OFF", "-DTICKBOX_WEB=ON",
              "-DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON")
    output_of("cmake", "--build", folder, "--target", "tickbox_client", "tickbox_web")
    return folder


@pytest.mark.slow
def test_its_library_plays_on_todays_server(release, built, server):
    assert play_in_lua(release, server, TICKBOX_LIBRARY=str(built / "libtickbox.so")) == "left\n"


@pytest.mark.slow
def test_its_library_plays_on_hills_and_is_sent_the_same_steps(release, built, tmp_path):
    sent = walk_over_hills(release, tmp_path, TICKBOX_LIBRARY=str(built / "libtickbox.so"))
    assert sent == walk_over_hills(release, tmp_path)


@pytest.mark.slow
def test_its_library_joins_with_a_token_and_a_pinned_key(release, built, tmp_path, monkeypatch):
    monkeypatch.setenv("TICKBOX_SECRET", "s" * 32)
    player = compile_player(tmp_path, release.include, built / "libtickbox.so", f"-Wl,-rpath,{built}")
    key = tickbox("keygen", tmp_path / "key").stdout.strip()
    token = tickbox("token", "--player", "ada", "--name", "Ada").stdout.strip()
    with Server(FIXTURES / "game", "--key-file", tmp_path / "key") as server:
        assert output_of(player, server.address, key, token) == "left\n"


@pytest.mark.slow
def test_its_web_package_passes_its_own_scenarios_on_todays_server(release, built):
    project = release.source / "tests/web"
    package = shutil.copytree(release.source / "client-sdk/web", project / "node_modules/tickbox")
    shutil.copy(built / "share/sdk/tickbox.wasm", package)
    (project / "node_modules/ws").symlink_to(ROOT / "client-sdk/web/node_modules/ws")
    scenarios = re.findall(r"^  async (\w+)\(\)", (project / "scenarios.mjs").read_text(encoding="utf-8"), re.M)
    assert scenarios
    with Server(project) as server:
        for name in scenarios:
            assert output_of("node", "scenarios.mjs", server.url, name, cwd=project) == ""


@pytest.mark.slow
@pytest.mark.parametrize("is_killed", [False, True])
def test_its_library_comes_back_after_a_restart(release, built, tmp_path, is_killed):
    script = """
        local client = join { address = os.getenv("ADDRESS"), timeout = 30 }
        local id = client:you().id
        client:send("score")
        wait_until(function() return client:stats().resumes == 1 end, client)
        print(client:you().id == id, client:you().score)"""
    with lasting(tmp_path) as crowd, ThreadPoolExecutor() as pool:
        crowd.start()
        played = pool.submit(play_in_lua, release, crowd.server, script, TICKBOX_LIBRARY=str(built / "libtickbox.so"))
        other = crowd.join_sdk()
        crowd.until(lambda: any(entity.score for entity in other.entities))
        crowd.until_written(other)
        if is_killed:
            crowd.kill()
            crowd.start()
        else:
            crowd.restart()
        assert played.result() == "true\t1\n"
