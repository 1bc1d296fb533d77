#!/usr/bin/env python3
"""A minimal backend: reserves a match on the Fleet, and prints an address and a token for each player.

Usage: backend.py PLAYER ...    It needs PyJWT, kubectl, a route to the pods, TICKBOX_SECRET and TICKBOX_ADMIN_TOKEN.
"""

import http.client
import json
import os
import random
import secrets
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import jwt

PATIENCE_S = 30  # long enough for the autoscaler to start another server


def allocate() -> dict[str, Any]:
    command = ["kubectl", "create", "--output", "json", "--filename", str(Path(__file__).with_name("allocation.yaml"))]
    # Agones allocates each server once in a batch, so a burst gets UnAllocated even while there is room.
    give_up_at = time.monotonic() + PATIENCE_S
    while True:
        status: dict[str, Any] = json.loads(subprocess.check_output(command))["status"]
        if status["state"] == "Allocated":
            return status
        if time.monotonic() > give_up_at:
            sys.exit(f"No server was free for {PATIENCE_S:g} seconds ({status['state']}).")
        time.sleep(random.uniform(0.3, 0.9))


def open_match(pod_address: str) -> str:
    admin = http.client.HTTPConnection(pod_address, int(os.environ.get("TICKBOX_HTTP_PORT", 7780)), timeout=5)
    admin.request("POST", "/api/v1/matches", json.dumps({"private": True}),
                  {"Authorization": f"Bearer {os.environ['TICKBOX_ADMIN_TOKEN']}", "Content-Type": "application/json"})
    response = admin.getresponse()
    if response.status != 201:
        sys.exit(f"The server refused: {response.read().decode()}")
    return str(json.load(response)["code"])


def token_for(player: str, match: str) -> str:
    claims = {"sub": player, "match": match, "exp": time.time() + 60, "jti": secrets.token_urlsafe(12)}
    return jwt.encode(claims, os.environ["TICKBOX_SECRET"], algorithm="HS256")


def main(players: list[str]) -> None:
    server = allocate()
    match = open_match(next(each["address"] for each in server["addresses"] if each["type"] == "PodIP"))
    address = f"{server['address']}:{server['ports'][0]['port']}"
    for player in players:
        print(json.dumps({"player": player, "address": address, "token": token_for(player, match)}))


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    main(sys.argv[1:])
