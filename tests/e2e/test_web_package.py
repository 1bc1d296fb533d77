"""The npm package, packed and installed as a user would have it, against a real server. Its scripts are in
tests/web."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from programs import BUILD, ROOT, to_lua, write_game
from scenarios import at, wall
from serving import Server
from test_recipes import RECIPES

PACKAGE, SCRIPTS = ROOT / "client-sdk/web", ROOT / "tests/web"
TOOLS = PACKAGE / "node_modules"


def run(*command, cwd=None, **options):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=60, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    environment = os.environ | {"TICKBOX_BUILD": str(BUILD.resolve())}
    tarball = run("npm", "pack", "--silent", "--pack-destination", folder, cwd=PACKAGE, env=environment).strip()
    (folder / "package.json").write_text('{ "private": true }')
    run("npm", "install", "--offline", "--no-audit", "--no-fund", tarball, cwd=folder)
    (folder / "node_modules/ws").symlink_to(TOOLS / "ws")
    for script in SCRIPTS.glob("*.mjs"):
        shutil.copy(script, folder)
    return folder


@pytest.fixture(scope="module")
def server():
    with Server(SCRIPTS) as running:
        yield running


@pytest.fixture(scope="module")
def ship_server():
    with Server(SCRIPTS / "ship") as running:
        yield running


def scenarios_in(script):
    return re.findall(r"^  async (\w+)\(\)", (SCRIPTS / script).read_text(), re.M)


@pytest.mark.parametrize("name", scenarios_in("scenarios.mjs"))
def test_in_node(project, server, name):
    assert run("node", "scenarios.mjs", server.url, name, cwd=project) == ""


@pytest.mark.parametrize("name", scenarios_in("controllers.mjs"))
def test_controllers_in_node(project, ship_server, server, name):
    assert run("node", "controllers.mjs", ship_server.url, name, server.url, cwd=project) == ""


def write_recipe(folder, name):
    keys, controller = RECIPES[name]
    objects = [at("spawn", 2, 2), wall(96, 32, 32, 32), wall(64, 100, 40, 44)]
    objects += [at("ladder", 0, 64)] if name == "ladder" else []
    write_game(folder, "return { world = { w = 200, h = 160 }, round = { countdown = 0 }, "
                       f"{keys} objects = {to_lua(objects)} }}")
    (folder / f"{name}.lua").write_text(controller, encoding="utf-8")
    return folder


@pytest.mark.slow
def test_each_recipe_and_asteroids_is_predicted_exactly_in_node(project, tmp_path):
    games = [write_recipe(tmp_path / name, name) for name in RECIPES] + ["asteroids"]
    with ExitStack() as servers:
        urls = [servers.enter_context(Server(game)).url for game in games]
        assert run("node", "recipes.mjs", *urls, cwd=project) == ""


def test_the_package_has_luas_licence(project):
    assert "Lua.org, PUC-Rio" in (project / "node_modules/tickbox/LICENSE-lua").read_text()


def test_it_bundles_for_a_browser_and_the_bundle_joins_its_pages_host(project, server):
    bundle = run(TOOLS / ".bin/esbuild", "bundled.mjs", "--bundle", "--format=esm", "--platform=browser",
                 "--target=es2022", "--loader:.wasm=binary", cwd=project)
    page = f'''globalThis.WebSocket = (await import("ws")).default;
               globalThis.location = new URL("http://127.0.0.1:{server.http_port}/some/page.html");'''
    assert run("node", "--input-type=module", input=page + bundle, cwd=project) == "lift\n"


def frames_in(text):
    return [[float(word) for word in line.split()[1:]] for line in text.splitlines() if line.startswith("drawn ")]


def test_the_native_and_webassembly_cores_predict_the_same_from_the_same_traffic(project, server):
    tape = run("node", "record.mjs", server.url, cwd=project)
    frames = frames_in(tape)
    assert frames_in(run(BUILD / "tests/web_replay", input=tape)) == frames

    players = [dict(zip("id x y vx vy grounded".split(), frame[-6:])) for frame in frames if len(frame) == 13]
    assert len({player["y"] for player in players if player["grounded"]}) > 10, "it rode the lift"
    assert any(player["vy"] < -320 for player in players), "it jumped"
    assert frames[-1][0] >= 2, "it was corrected"
