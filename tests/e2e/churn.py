"""Has 100,000 players join and leave over UDP, and prints the server's resident memory along the way:

    TICKBOX_BUILD=build python3 tests/e2e/churn.py
"""

import time

from hostile import RawPeer, address, expect, packed, resident_mb
from serving import Server, wait_until

VISITS, AT_ONCE = 100_000, 250


def main():
    with Server("coins") as server:
        print(f"{0:7} visits: {resident_mb(server)} MB")
        for visits in range(AT_ONCE, VISITS + 1, AT_ONCE):
            peers = [RawPeer(server, address(visits - index)) for index in range(AT_ONCE)]
            for peer in peers:
                peer.link().say(packed("join"))
            for peer in peers:
                assert expect(peer, "welcome", "bye")["type"] == "welcome"
                peer.hang_up()
            if visits in (1000, 10_000, VISITS // 2, VISITS):
                print(f"{visits:7} visits: {resident_mb(server)} MB", flush=True)
        wait_until(lambda: server.metrics()["tickbox_matches"] == 0)
        time.sleep(0.5)  # for the server to notice, and give memory back
        print(f"     once empty: {resident_mb(server)} MB")


if __name__ == "__main__":
    main()
