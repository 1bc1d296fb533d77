"""A server with an admin token, and a client of its API that holds every answer to docs/openapi.yaml."""

import ctypes
import os
import re
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import jsonschema
import yaml

from crowd import hosted
from programs import ROOT
from serving import wait_until

TOKEN = "an-admin-token-of-more-than-32-bytes"
SPECIFICATION = yaml.safe_load((ROOT / "docs/openapi.yaml").read_text())
DATE = r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$"


def resolved(node):
    """Without references, and stricter than the file: a key that it does not describe is a fault."""
    if isinstance(node, list):
        return [resolved(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, section, name = node["$ref"].split("/")
        return resolved(SPECIFICATION["components"][section][name])
    node = {key: resolved(value) for key, value in node.items()}
    if parts := node.pop("allOf", None):
        node = {"type": "object", "required": [key for part in parts for key in part["required"]],
                "properties": {key: value for part in parts for key, value in part["properties"].items()}}
    if node.get("format") == "date-time":
        node["pattern"] = DATE
    return node | {"additionalProperties": False} if node.get("type") == "object" else node


OPERATIONS = {(method.upper(), path): operation for path, item in resolved(SPECIFICATION["paths"]).items()
              for method, operation in item.items() if method != "parameters"}


def schema_of(content):
    return content["content"]["application/json"]["schema"]


class Api:
    """Paths are under /api/v1. `succeeded` has the operations that have."""

    def __init__(self, server):
        self.server, self.succeeded = server, set()

    def request(self, method, path, body=None, token=TOKEN, **options):
        response = self.server.request(method, "/api/v1" + path, body, token, **options)
        assert response.headers["content-type"] == "application/json"
        described = resolved(SPECIFICATION["components"]["responses"]["Error"])
        if response.status < 400:
            [key] = [key for key in OPERATIONS if key[0] == method and
                     re.fullmatch(re.sub(r"{\w+}", "[^/]+", key[1]), "/api/v1" + urlsplit(path).path)]
            described = OPERATIONS[key]["responses"][str(response.status)]
            self.succeeded.add(key)
        jsonschema.validate(response.json, schema_of(described), jsonschema.Draft202012Validator)
        return response

    def call(self, method, path, body=None):
        response = self.request(method, path, body)
        assert response.status < 400, response.text
        return response.json

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, **body):
        return self.call("POST", path, body or None)

    def refusal(self, *arguments, **options):
        """Returns the status, the code and the message."""
        response = self.request(*arguments, **options)
        assert response.status >= 400, response.text
        return response.status, response.json["error"]["code"], response.json["error"]["message"]


@contextmanager
def administered(folder, game, *flags):
    """Yields a crowd and the API."""
    (folder / "admin-token").write_text(TOKEN + "\n")
    with hosted(folder, game, "--admin-token-file", folder / "admin-token", *flags) as crowd:
        yield crowd, Api(crowd.server)


def wakings_of(thread):
    return int(re.search(r"\nvoluntary_ctxt_switches:\s*(\d+)", (thread / "status").read_text())[1])


@contextmanager
def one_worker_stuck(server):
    """Holds a worker's thread still, as a debugger would. It is told from the others by waking for each tick."""
    seize, interrupt, detach, any_thread = 0x4206, 0x4207, 17, 0x40000000
    threads = [each for each in Path(f"/proc/{server.process.pid}/task").iterdir()
               if int(each.name) != server.process.pid]
    before = {each: wakings_of(each) for each in threads}
    worker = wait_until(lambda: next((int(each.name) for each in threads if wakings_of(each) > before[each] + 15), 0))
    libc = ctypes.CDLL(None, use_errno=True)

    def ptrace(request):
        assert libc.ptrace(request, worker, None, None) == 0, os.strerror(ctypes.get_errno())

    ptrace(seize)
    ptrace(interrupt)
    os.waitpid(worker, any_thread)
    try:
        yield
    finally:
        ptrace(detach)
