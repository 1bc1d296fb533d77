"""A stand-in for Agones: its sidecar's REST interface, and the allocator and the GameServer behind it."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

COUNTER = "/v1beta1/counters/matches"
STATES = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        if not (answer := self.server.sidecar.take(self.command, self.path, body)):
            return
        text = json.dumps(answer[1]).encode()
        self.send_response(answer[0])
        self.send_header("Content-Length", len(text))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


def loopback_socket(port):
    made = socket.socket()
    made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    made.bind(("127.0.0.1", port))
    return made


class Sidecar:
    """The GameServer outlives `stop` and `start`. A `capacity` of None is a Fleet without the counter.

    `on_next_patch` runs in place of the next PATCH. It gets a function that applies it, and returns the answer."""

    def __init__(self, capacity=4):
        self.state, self.count, self.capacity, self.ports = "Scheduled", 0, capacity, {"udp-0": 7000}
        self.allocations, self.calls, self.counts = 0, [], []
        self.on_next_patch, self.on_shutdown = None, lambda: None
        self.lock, self.http = threading.RLock(), None
        self.holder = loopback_socket(0)  # keeps the port ours while nothing listens
        self.port = self.holder.getsockname()[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self.holder.close()

    def start(self):
        self.http = HTTPServer(("127.0.0.1", self.port), Handler, bind_and_activate=False)
        self.http.socket.close()
        self.http.socket, self.http.sidecar = loopback_socket(self.port), self
        self.http.server_activate()
        threading.Thread(target=self.http.serve_forever, args=(0.01,)).start()
        return self

    def stop(self):
        if self.http:
            self.http.shutdown()
            self.http.server_close()
        self.http = None

    def allocate(self):
        """What deploy/agones/allocation.yaml does. Returns whether this server could be chosen."""
        with self.lock:
            if self.state not in ("Ready", "Allocated") or self.count >= self.capacity:
                return False
            self.state, self.count, self.allocations = "Allocated", self.count + 1, self.allocations + 1
            return True

    def times(self, path):
        return self.calls.count(path)

    def take(self, method, path, body):
        with self.lock:
            self.calls.append(path)
            if method == "POST" and body == {} and path in ("/health", *STATES):
                self.state = STATES.get(path, self.state)
                self.allocations += path == "/allocate"
                if path == "/shutdown":
                    self.on_shutdown()
                return 200, {}
            if (method, path) == ("GET", "/gameserver"):
                return 200, self.game_server()
            if path != COUNTER or self.capacity is None:
                return 404, {"code": 5, "message": "counter not found: matches"}
            if method == "GET":
                return 200, self.counter()
            detour, self.on_next_patch = self.on_next_patch, None
            return detour(lambda: self.patch(body)) if detour else self.patch(body)

    def game_server(self):
        stamp = {"agones.dev/last-allocated": f"2030-01-01T00:00:00.{self.allocations:09}Z"}
        return {"object_meta": {"name": "tickbox-abcde", "annotations": stamp if self.allocations else {}},
                "status": {"state": self.state, "address": "127.0.0.1",
                           "ports": [{"name": name, "port": port} for name, port in self.ports.items()]}}

    def counter(self):
        return {"name": "matches", "count": str(self.count), "capacity": str(self.capacity)}

    def patch(self, body):
        (key, value), = body.items()
        if key == "capacity":
            self.capacity, self.count = int(value), min(self.count, int(value))
        else:
            count = {"count": 0, "countDiff": self.count}[key] + int(value)
            if not 0 <= count <= self.capacity:
                return 400, {"code": 11, "message": "out of range"}
            self.count = count
        self.counts.append(self.count)
        return 200, self.counter()
