"""The Debian package and its unit, unpacked into a folder, and the settings that deploy/ gives the server."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from crowd import Crowd
from deploying import ADMIN_TOKEN, DEPLOY, SECRET, TOOLS, fetch, read_yaml
from programs import tickbox
from sdk import OPTIMISED, output_of
from serving import PATIENCE, Server, wait_until
from web import BareClient

pytestmark = pytest.mark.slow

UNIT = (DEPLOY / "systemd" / "tickbox.service").read_text()
SETTINGS = (DEPLOY / "systemd" / "tickbox.env").read_text()

needs_debian = pytest.mark.skipif(not shutil.which("apt-get"), reason="the package is for Debian")


def values_of(key, text=UNIT):
    return re.findall(rf"^{key}=(.*)", text, re.MULTILINE)


def analyze(*arguments):
    """Returns its messages too, since it only warns of a setting that it does not know."""
    environment = os.environ | {"LD_LIBRARY_PATH": ":".join(map(str, TOOLS.glob("usr/lib/*/systemd")))}
    done = subprocess.run([TOOLS / "usr" / "bin" / "systemd-analyze", *arguments], env=environment, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=PATIENCE)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    output_of("cpack", "-B", folder, cwd=OPTIMISED)
    return next(folder.glob("tickbox_*.deb"))


@pytest.fixture
def root(package, tmp_path):
    output_of("dpkg", "-x", package, tmp_path / "root")
    return tmp_path / "root"


@needs_debian
def test_the_package_has_the_server_and_its_dependencies_and_nothing_to_build_with(package, root):
    depends = output_of("dpkg", "--field", package, "Depends")
    assert "passwd" in depends and "libenet" in depends
    assert output_of("dpkg", "--info", package, "conffiles") == "/etc/tickbox/tickbox.env\n"
    assert (root / "etc" / "tickbox" / "tickbox.env").read_text() == SETTINGS
    assert {path.name for path in (root / "usr" / "bin").iterdir()} == {"tickbox", "tickbox-load"}
    assert [path for path in root.rglob("*") if re.search(r"\.(h|a|so.*|pc|cmake|py)$", path.name)] == []


@needs_debian
def test_systemd_accepts_the_unit_and_finds_it_confined(root):
    shutil.copytree(next(TOOLS.glob("**/lib/systemd/system")), root / "usr/lib/systemd/system", symlinks=True,
                    dirs_exist_ok=True)
    (root / "bin").mkdir(exist_ok=True)
    shutil.copy("/bin/sh", root / "bin")  # for ExecReload
    assert analyze("verify", f"--root={root}", "tickbox.service") == ""
    analyze("security", "--offline=true", "--threshold=15", f"--root={root}", "tickbox.service")


def system_calls(names):
    found = set()
    for name in names:
        found |= system_calls(re.findall(r"^ +([@\w-]+)$", analyze("syscall-filter", name), re.MULTILINE)) \
            if name[0] == "@" else {name}
    return found


@needs_debian
def test_the_packaged_server_does_nothing_that_the_unit_forbids(root, tmp_path):
    (tmp_path / "admin-token").write_text(ADMIN_TOKEN)
    server = Server("coins", "--threads", 2, "--data", tmp_path / "data", "--drain-timeout", 0,
                    "--admin-token-file", tmp_path / "admin-token")
    server.command[:1] = ["strace", "-D", "-f", "-o", tmp_path / "trace", root / "usr" / "bin" / "tickbox"]
    with server, Crowd(server) as crowd:
        site, player = f"http://127.0.0.1:{server.http_port}", crowd.join_sdk()
        BareClient(server).join().next_tick()
        for path in "/", "/metrics", "/api/v1/leaderboard":
            fetch(site + path, Authorization=f"Bearer {ADMIN_TOKEN}")
        crowd.until(lambda: player.state == "playing" and any((tmp_path / "data" / "replays").iterdir()))
        server.stop(signal.SIGTERM)
    ended = re.compile(rf"^{server.process.pid} +\+\+\+ exited", re.MULTILINE)
    trace = wait_until(lambda: ended.search((tmp_path / "trace").read_text())).string

    allowed, denied = values_of("SystemCallFilter")
    used = set(re.findall(r"^\d+ +(\w+)\(", trace, re.MULTILINE))
    if os.geteuid() == 0:
        used.discard("fchown")  # SQLite's, only as root
    assert "bind" in used and used - (system_calls(allowed.split()) - system_calls(denied[1:].split())) == set()
    assert set(re.findall(r" socket\((\w+)", trace)) <= set(values_of("RestrictAddressFamilies")[0].split())
    assert "PROT_WRITE|PROT_EXEC" not in trace


def compose_service():
    service = read_yaml("compose.yaml")["services"]["tickbox"]
    first, last = map(int, re.match(r"(\d+)-(\d+):\1-\2/udp", service["ports"][0]).groups())
    return service["environment"], [*range(first, last + 1)], int(service["stop_grace_period"].rstrip("s"))


def fleet():
    game_server = read_yaml("agones/fleet.yaml")["spec"]["template"]["spec"]
    pod = game_server["template"]["spec"]
    assert pod["enableServiceLinks"] is False
    return ({each["name"]: each["value"] for each in pod["containers"][0]["env"]},
            [port["containerPort"] for port in game_server["ports"]], pod["terminationGracePeriodSeconds"])


def service():
    settings = dict(re.findall(r"^(?:#|Environment=)?(TICKBOX_\w+)=(.*)", SETTINGS + UNIT, re.MULTILINE))
    return settings, [int(settings["TICKBOX_PORT"])], int(values_of("TimeoutStopSec")[0])


@pytest.mark.parametrize("deployment", [compose_service, fleet, service])
def test_the_settings_start_a_server_with_a_port_for_each_thread_and_time_to_drain(deployment, tmp_path, monkeypatch):
    settings, ports, stop_timeout = deployment()
    flags = set(re.findall(r"--([\w-]+)", tickbox("serve", "--help").stdout))
    assert {name.removeprefix("TICKBOX_").lower().replace("_", "-") for name in settings} <= flags
    assert ports == [7777 + index for index in range(int(settings["TICKBOX_THREADS"]))]
    assert stop_timeout >= int(settings["TICKBOX_DRAIN_TIMEOUT"]) + 10

    (tmp_path / "secret").write_text(SECRET)
    (tmp_path / "admin-token").write_text(ADMIN_TOKEN)
    key = tickbox("keygen", tmp_path / "server.key").stdout.strip()
    for name, value in settings.items():
        monkeypatch.setenv(name, str(tmp_path / Path(value).name if name.endswith(("_FILE", "_DATA")) else value))
    token = tickbox("token", "--player", "ada", "--secret-file", tmp_path / "secret").stdout.strip()
    with Server("coins") as server, Crowd(server) as crowd:
        assert crowd.join_sdk(token=token, server_key=key).code
