"""Drives headless Firefox over WebDriver BiDi, for which it needs no driver program."""

import base64
import json
import re
import shutil
import socket
import subprocess
from contextlib import closing, contextmanager

import pytest
import websocket

from engines import running
from serving import PATIENCE, wait_until

needs_firefox = pytest.mark.skipif(not shutil.which("firefox-esr"), reason="Firefox is not installed")
# Left to itself, Firefox calls Mozilla's hosts. It uses no proxy for loopback, and all else goes to a closed port.
PREFERENCES = {"network.proxy.type": 1, "network.proxy.socks": "127.0.0.1", "network.proxy.socks_remote_dns": True,
               "network.proxy.failover_direct": False, "network.proxy.allow_bypass": False,
               "network.dns.disabled": True, "network.captive-portal-service.enabled": False,
               "network.connectivity-service.enabled": False}


class Firefox:
    """One tab. `errors` has what its pages have logged as errors."""

    def __init__(self, connection):
        self.connection, self.errors = connection, []
        self.command("session.new", capabilities={"alwaysMatch": {"acceptInsecureCerts": True}})
        self.command("session.subscribe", events=["log.entryAdded"])
        self.context = self.command("browsingContext.getTree")["contexts"][0]["context"]

    def command(self, method, **parameters):
        self.connection.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        while (answer := json.loads(self.connection.recv()))["type"] == "event":
            if answer["params"]["level"] == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, address):
        self.command("browsingContext.navigate", context=self.context, url=address, wait="complete")

    def run(self, expression):
        done = self.command("script.evaluate", expression=expression, target={"context": self.context},
                            awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"].get("value")

    def wait_for(self, selector, text):
        """Until the first element that matches is in sight, with the text among its own."""
        look = f"(each => each?.checkVisibility() ? each.innerText : null)(document.querySelector({selector!r}))"
        wait_until(lambda: text in " ".join((self.run(look) or "").split()),
                   lambda: f"{text!r} in {selector}: {self.run('document.body.innerText')} {self.errors}")

    def click(self, selector):
        wait_until(lambda: self.run(f"document.querySelector({selector!r})?.matches(':not(:disabled)')"), selector)
        self.run(f"document.querySelector({selector!r}).click()")

    def keys(self, *actions):
        self.command("input.performActions", context=self.context, actions=[
            {"type": "key", "id": "keyboard", "actions": [{"type": kind, "value": key} for kind, key in actions]}])

    def hold(self, key):
        self.keys(("keyDown", key))

    def type(self, text):
        self.keys(*((kind, key) for key in text for kind in ("keyDown", "keyUp")))

    def screenshot(self):
        return base64.b64decode(self.command("browsingContext.captureScreenshot", context=self.context)["data"])


@contextmanager
def firefox(profile):
    profile.mkdir()
    with socket.socket() as closed, open(profile / "log", "w") as log:
        closed.bind(("127.0.0.1", 0))
        preferences = PREFERENCES | {"network.proxy.socks_port": closed.getsockname()[1]}
        (profile / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                                 for name, value in preferences.items()))
        with running("env", f"HOME={profile}", "firefox-esr", "--headless", "--no-remote", "--profile", profile,
                     "--remote-debugging-port", "0", stdout=log, stderr=subprocess.STDOUT):
            found = wait_until(lambda: re.search(r"BiDi listening on (\S+)\n", (profile / "log").read_text()))
            with closing(websocket.create_connection(f"{found[1]}/session", PATIENCE, suppress_origin=True)) as opened:
                yield Firefox(opened)
