#!/usr/bin/env python3
"""A backend for `tickbox serve --backend`: it keeps saved players and results in SQLite."""

import argparse
import hashlib
import hmac
import json
import sqlite3
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

MAX_BODY = 1 << 20
MAX_AGE_S = 300
SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS saved (game TEXT, account TEXT, revision TEXT, value TEXT, PRIMARY KEY (game, account));
CREATE TABLE IF NOT EXISTS results (id TEXT PRIMARY KEY, result TEXT);
"""

Answer = tuple[int, dict[str, Any]]


def get_saved(database: sqlite3.Connection, call: dict[str, Any]) -> Answer:
    row = database.execute("SELECT revision, value FROM saved WHERE game = :game AND account = :account",
                           call).fetchone()
    revision, value = row or ("", "null")
    return 200, {"game": call["game"], "account": call["account"], "revision": revision, "saved": json.loads(value)}


def put_saved(database: sqlite3.Connection, call: dict[str, Any]) -> Answer:
    stored = get_saved(database, call)[1]["revision"]
    if stored not in (call["base"], call["revision"]):
        return 409, {"revision": stored}
    database.execute("REPLACE INTO saved VALUES (?, ?, ?, ?)",
                     (call["game"], call["account"], call["revision"], json.dumps(call["saved"])))
    return 200, {"revision": call["revision"]}


def post_result(database: sqlite3.Connection, call: dict[str, Any]) -> Answer:
    database.execute("INSERT OR IGNORE INTO results VALUES (?, ?)", (call["id"], json.dumps(call)))
    return 200, {"id": call["id"]}


CALLS = {("GET", "/saved"): get_saved, ("PUT", "/saved"): put_saved, ("POST", "/results"): post_result}


class Backend(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, address: tuple[str, int], secret_file: Path, database: Path) -> None:
        self.secret_file, self.database = secret_file, database
        with closing(sqlite3.connect(database)) as made:
            made.executescript(SCHEMA)
        super().__init__(address, Handler)


class Handler(BaseHTTPRequestHandler):
    server: Backend
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def is_signed(self, body: bytes) -> bool:
        sent_at, signature = self.headers.get("Tickbox-Time", ""), self.headers.get("Tickbox-Signature", "")
        if not sent_at.isdecimal() or abs(time.time() - int(sent_at)) > MAX_AGE_S:
            return False
        signed = f"{sent_at}\n{self.command}\n{self.path}\n".encode() + body
        # Any line of the file may have signed it, so that the secret can be rotated.
        secrets = [line.strip() for line in self.server.secret_file.read_text("utf-8-sig").splitlines()]
        return any(hmac.compare_digest(hmac.new(secret.encode(), signed, hashlib.sha256).hexdigest().encode(),
                                       signature.encode()) for secret in secrets if secret)

    def answer(self) -> Answer:
        size = self.headers.get("Content-Length", "0")
        if not size.isdecimal() or int(size) > MAX_BODY:
            self.close_connection = True
            return 413, {"error": "the body is too large"}
        body, target = self.rfile.read(int(size)), urlsplit(self.path)
        if not self.is_signed(body):
            return 401, {"error": "the signature is wrong, or too old"}
        if not (handle := CALLS.get((self.command, target.path))):
            return 404, {"error": "no such call"}
        with closing(sqlite3.connect(self.server.database, timeout=30)) as database, database:
            database.execute("BEGIN IMMEDIATE")  # so that comparing a revision and writing are one step
            return handle(database, json.loads(body) if body else dict(parse_qsl(target.query)))

    def do_GET(self) -> None:
        status, answer = self.answer()
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_PUT = do_POST = do_GET


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--secret-file", type=Path, required=True, help="the servers' own")
    parser.add_argument("--database", type=Path, default=Path("backend.sqlite"))
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=7790)
    options = parser.parse_args()
    with Backend((options.host, options.port), options.secret_file, options.database) as backend:
        print(f"Listening on http://{options.host}:{backend.server_port}", flush=True)
        backend.serve_forever()


if __name__ == "__main__":
    main()
