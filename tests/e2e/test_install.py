"""An installed prefix that has been moved, and projects outside the tree that build the guide's C client."""

import os
import shlex
import shutil
import subprocess
import urllib.request

import pytest

from programs import ROOT, write_game
from sdk import OPTIMISED, WALK, guide_code, luajit, luajit_environment, output_of, write_guide_client
from serving import PATIENCE, Server

PROJECT = "cmake_minimum_required(VERSION 3.21)\nproject(game C)\nadd_executable(game main.c)\n"
FIND_PACKAGE, FETCH_CONTENT = guide_code("cmake")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    output_of("cmake", "--install", OPTIMISED, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def installed_server(prefix, game):
    server = Server(game)
    server.command[0] = prefix / "bin" / "tickbox"
    return server


@pytest.fixture
def project(tmp_path, prefix):
    """A folder with the guide's client, and a server for it."""
    with installed_server(prefix, write_game(tmp_path / "walk", WALK)) as server:
        yield write_guide_client(tmp_path / "project", server.address).parent


def build(project, text, *settings):
    (project / "CMakeLists.txt").write_text(PROJECT + text)
    output_of("cmake", "-G", "Ninja", "-S", project, "-B", project / "build", *settings)
    output_of("cmake", "--build", project / "build")
    return project / "build" / "game"


def assert_plays(program, shared):
    assert ("libtickbox.so.0" in output_of("readelf", "--dynamic", program)) == shared
    assert set(output_of(program).split()) == {"ding"}


def test_nothing_installed_points_back_at_the_checkout_or_the_first_prefix(prefix):
    files = [path for path in prefix.rglob("*") if path.is_file()]
    assert all(path.resolve().is_relative_to(prefix.resolve()) for path in files)
    texts = {path: path.read_text() for path in files if path.suffix in (".cmake", ".pc")}
    places = [f"{ROOT}/", f"{OPTIMISED}/", str(prefix.parent)]
    assert texts and [path for path, text in texts.items() if any(place in text for place in places)] == []


def test_luas_licence_is_installed_with_the_libraries_and_with_the_web_sdk(prefix):
    for folder in "doc/tickbox", "tickbox/sdk":
        notice = (prefix / "share" / folder / "LICENSE-lua").read_text()
        assert "Lua.org, PUC-Rio" in notice and notice.endswith("DEALINGS IN THE SOFTWARE.\n")


def test_the_installed_server_hosts_a_bundled_game_for_the_installed_lua_module(prefix):
    environment = {**os.environ, "LUA_PATH": f"{prefix}/share/tickbox/love/?.lua",
                   "TICKBOX_LIBRARY": str(next(prefix.rglob("libtickbox.so.0")))}
    with installed_server(prefix, "coins") as server:
        assert luajit(f'print(join {{ address = "{server.address}" }}:match().game)', env=environment) == "coins\n"


def test_the_installed_server_serves_the_page_and_all_of_the_web_sdk(prefix):
    page, web = ROOT / "server" / "page", ROOT / "client-sdk" / "web"
    files = {"": page / "index.html", "sdk/tickbox.wasm": OPTIMISED / "share" / "sdk" / "tickbox.wasm"}
    files["sdk/tickbox-lua.wasm"] = OPTIMISED / "share" / "sdk" / "tickbox-lua.wasm"
    files |= {str(path.relative_to(page)): path for path in page.rglob("*.js")}
    files |= {f"sdk/{path.relative_to(web)}": path for path in [web / "index.js", *web.glob("src/*.js")]}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with installed_server(prefix, "coins") as server:
        site = server.wait_for_output(r"(http://\S+/)\s")[1]
        for path, source in files.items():
            with direct.open(site + path, timeout=PATIENCE) as response:
                assert response.read() == source.read_bytes(), path


@pytest.mark.slow
@pytest.mark.parametrize("target", ["client", "client_static"])
def test_a_project_builds_through_find_package(project, prefix, target):
    program = build(project, FIND_PACKAGE.replace("::client", f"::{target}"), f"-DCMAKE_PREFIX_PATH={prefix}")
    assert_plays(program, shared=target == "client")


@pytest.mark.parametrize("package", ["tickbox", "tickbox-static"])
def test_a_project_builds_through_pkg_config(project, prefix, package):
    folder = next(prefix.rglob("pkgconfig"))
    flags = output_of("pkg-config", "--cflags", "--libs", package, env={**os.environ, "PKG_CONFIG_PATH": str(folder)})
    output_of("cc", "-Wall", "-Wextra", "-Werror", "main.c", *shlex.split(flags), cwd=project)
    assert_plays(project / "a.out", shared=package == "tickbox")


def repository_of_the_sdk(folder):
    """It has no server/, so a build that reaches for that fails."""
    for part in ("cmake", "common", "protocol", "client-sdk"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("node_modules"))
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    output_of(*git, "init", "--initial-branch=main")
    output_of(*git, "add", ".")
    output_of(*git, "commit", "--message=Everything")
    return folder


@pytest.mark.slow
def test_without_luas_source_the_build_warns_and_its_clients_play_unpredicted(tmp_path):
    source, built = repository_of_the_sdk(tmp_path / "tickbox"), tmp_path / "build"
    environment = {name: value for name, value in os.environ.items() if name != "TICKBOX_LUA_SOURCE"}
    configured = subprocess.run(["cmake", "-GNinja", "-S", source, "-B", built, "-DTICKBOX_SERVER=OFF",
                                 "-DTICKBOX_WEB=ON"], capture_output=True, text=True, env=environment)
    assert configured.returncode == 0 and "The SDK is built without Lua" in configured.stderr
    output_of("cmake", "--build", built, "--target", "tickbox_client", "tickbox_web", env=environment)
    assert [path.name for path in built.glob("share/sdk/*.wasm")] == ["tickbox.wasm"]
    with_library = {**luajit_environment(), "TICKBOX_LIBRARY": str(built / "libtickbox.so")}
    with Server(ROOT / "tests/web/ship") as server:
        assert "no Lua" in luajit(f"""client = join {{ address = "{server.address}" }}
            client:move(0, -1)
            wait_until(function() return client:you() and client:you().state.thrusting end, client)
            print(client:controller_error())""", env=with_library)


@pytest.mark.slow
def test_fetch_content_builds_the_sdk_alone_and_leaves_the_parent_as_it_was(tmp_path, project):
    text = FETCH_CONTENT.replace("/path/to/tickbox", repository_of_the_sdk(tmp_path / "tickbox").as_uri())
    program = build(project, text + "add_library(later main.c)\ntarget_link_libraries(later tickbox::client)\n",
                    "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON", "-DCMAKE_C_FLAGS=")
    assert_plays(program, shared=False)

    commands = output_of("ninja", "-C", project / "build", "-t", "commands", "game", "later").splitlines()
    own = [command.split() for command in commands if command.endswith("main.c")]
    assert len(own) == 2
    assert [flag for flags in own for flag in flags if flag.startswith(("-W", "-f", "-std", "-D"))] == []
    output_of("cmake", "--install", project / "build", "--prefix", tmp_path / "installed")
    assert not (tmp_path / "installed").exists()
