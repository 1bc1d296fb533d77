"""What tests of deploy/ share: the programs that `./run test` unpacks, and reading the files."""

import os
import socket
import subprocess
import urllib.request
from contextlib import contextmanager

import yaml

from programs import ROOT
from serving import PATIENCE

DEPLOY, TOOLS = ROOT / "deploy", ROOT / "build" / "tools"
SECRET, ADMIN_TOKEN = "a secret that only these tests use", "an-admin-token-that-only-these-tests-use"


def tool(name):
    """Where there is no apt to unpack it with, it must be on the PATH."""
    return TOOLS / "usr" / "bin" / name if TOOLS.exists() else name


def read_yaml(path):
    return yaml.safe_load((DEPLOY / path).read_text())


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def fetch(url, data=None, **headers):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(url, data, headers), timeout=PATIENCE) as response:
        return response.read().decode()


@contextmanager
def daemon(folder, *command, **variables):
    """Runs a program with `folder` as its home, and gives a function that reads its log."""
    def read_log():
        text = (folder / "daemon.log").read_text()
        assert process.poll() is None, text
        return text

    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), **variables}
    with open(folder / "daemon.log", "w") as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        yield read_log
    finally:
        process.kill()
        process.wait()
