"""Runs `tickbox-load`, and stands in for the parts of a server that it reads."""

import base64
import hashlib
import json
import re
import signal
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import msgpack

from programs import BUILD, run
from serving import PATIENCE


@contextmanager
def loading(address, *flags, **options):
    """Runs it until the block ends, and then stops it as Ctrl-C does."""
    command = [BUILD / "tickbox-load", address, "--seconds", str(PATIENCE), *map(str, flags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8",
                          **options) as process:
        load = SimpleNamespace(process=process)
        try:
            yield load
        finally:
            process.send_signal(signal.SIGINT)
            load.output, load.messages = process.communicate(timeout=PATIENCE)
            load.report = json.loads(load.output) if "--json" in flags else None


def load(address, *flags, **options):
    """Runs it to its end, and returns its JSON and its messages."""
    done = run("tickbox-load", address, "--json", *flags, **options)
    return json.loads(done.stdout), done.stderr


def wait_for_progress(load, pattern):
    assert any(re.fullmatch(pattern, line.strip()) for line in load.process.stderr), f"no line like {pattern}"


def all_playing(players):
    return rf"\d+ s  {players}/{players} connected  delivered [\d.]+  [1-9]\d* B/s a player  input [1-9]\d* ms"


def http_address(server):
    return f"{server.host}:{server.http_port}"


@contextmanager
def mock_site(answer, tls=None):
    """Calls `answer(request)` for each GET. Has the `address`, and the `requests` so far."""
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self)
            answer(self)

        def reply(self, status, body="", **headers):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        site.requests, site.address = [], f"127.0.0.1:{site.server_port}"
        thread = threading.Thread(target=site.serve_forever, args=[0.01])
        thread.start()
        try:
            yield site
        finally:
            site.shutdown()
            thread.join()


def refusing(reason):
    """An answer for `mock_site`: takes a WebSocket, keeps its `join` on the request, and says goodbye in two pieces."""
    def answer(request):
        proof = hashlib.sha1(f"{request.headers['Sec-WebSocket-Key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode())
        request.wfile.write(b"HTTP/1.1 101 \r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                            b"Sec-WebSocket-Accept: " + base64.b64encode(proof.digest()) + b"\r\n\r\n")
        size = request.rfile.read(2)[1] & 127
        size = int.from_bytes(request.rfile.read(2), "big") if size == 126 else size
        mask, masked = request.rfile.read(4), request.rfile.read(size)
        request.join = msgpack.unpackb(bytes(byte ^ mask[index % 4] for index, byte in enumerate(masked)))
        bye = msgpack.packb({"type": "bye", "code": "full", "reason": reason}, unicode_errors="surrogateescape")
        request.wfile.write(bytes([0x02, 5, *bye[:5], 0x80, len(bye) - 5, *bye[5:]]))
        request.rfile.read(2)

    return answer
