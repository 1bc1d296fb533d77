"""A game that counts in `saved`, servers that need tokens, and the example backend with faults to switch on."""

import importlib.util
import json
import sqlite3
import threading
from contextlib import closing, contextmanager

from admin_api import TOKEN, Api
from crowd import FIELD, Crowd
from programs import ROOT, to_lua, write_game
from sealed_client import SealedClient
from serving import Server
from tokens import SECRET, mint

BANK = "local game = " + to_lua(FIELD | {"name": "bank", "round": {"countdown": 0, "restart": 600}}) + """
game.on = {}
function game.on.join(match, event)
  local player = event.player
  player.shared.gold = player.saved.gold or 0
  player.shared.account = player.account
end
function game.on.message(match, event)
  local player, name, data = event.player, event.name, event.data
  if name == "earn" or name == "win" then player.saved.gold = (player.saved.gold or 0) + data end
  if name == "tip" then player.data.tip = data end
  if name == "hoard" then player.saved.hoard = ("x"):rep(40000) end
  if name == "win" then match:finish(player) end
  player.shared.gold, player.shared.tip = player.saved.gold or 0, player.data.tip
end
function game.on.leave(match, event)
  local player = event.player
  if player.data.tip then player.saved.gold = (player.saved.gold or 0) + player.data.tip end
end
return game
"""

specification = importlib.util.spec_from_file_location("backend", ROOT / "deploy/backend/backend.py")
example = importlib.util.module_from_spec(specification)
specification.loader.exec_module(example)


class Bank(Crowd):
    def ask(self, account, token=None, **keys):
        client = SealedClient(self.server.port, token=token or mint(sub=account), **keys)
        self.running.append(client)
        self.callback(client.close)
        return client

    def enter(self, account, **keys):
        client = self.ask(account, **keys)
        self.until(lambda: client.bye or (client.state == "playing" and client.me and client.me.values))
        assert not client.bye
        return client

    def earn(self, client, amount, name="earn"):
        total = client.me.values["gold"] + amount
        client.send("message", name=name, data=amount)
        self.until(lambda: client.bye or client.me.values["gold"] == total)

    def leave(self, client):
        client.send("leave")
        self.bye_of(client)

    def gold_of(self, account):
        """As a new visit finds it."""
        client = self.enter(account, create=True)
        self.leave(client)
        return client.me.values["gold"]

    def kill(self):
        self.server.process.kill()
        self.server.stop = lambda: None


@contextmanager
def bank(folder, *flags, game=BANK):
    (folder / "secret").write_text(SECRET)
    (folder / "admin-token").write_text(TOKEN)
    with Server(write_game(folder / "game", game), "--secret-file", folder / "secret", "--admin-token-file",
                folder / "admin-token", *flags) as server, Bank(server) as crowd:
        crowd.api = Api(server)
        yield crowd


class FaultyHandler(example.Handler):
    def do_GET(self):
        backend = self.server
        backend.calls.append((self.command, self.path))
        if not backend.fault:
            return super().do_GET()
        fault = backend.fault
        self.close_connection = True
        if fault == "forgetful":  # it does the work, and the answer is lost
            self.answer()
            return
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if fault == "slow":
            backend.mended.wait(60)
        elif fault != "down":
            self.wfile.write(fault)

    do_PUT = do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def backend_in(folder):
    (folder / "backend-secret").write_text(SECRET)
    with example.Backend(("127.0.0.1", 0), folder / "backend-secret", folder / "backend.sqlite") as backend:
        def mend():
            backend.fault = None
            backend.mended.set()

        def rows(sql):
            with closing(sqlite3.connect(backend.database, timeout=30)) as database:
                return database.execute(sql).fetchall()

        backend.RequestHandlerClass, backend.fault, backend.calls = FaultyHandler, None, []
        backend.mended, backend.mend, backend.rows = threading.Event(), mend, rows
        backend.saved = lambda: {who: json.loads(value) for who, value in rows("SELECT account, value FROM saved")}
        backend.url = f"http://127.0.0.1:{backend.server_port}"
        threading.Thread(target=backend.serve_forever, args=[0.01]).start()
        try:
            yield backend
        finally:
            mend()
            backend.shutdown()
