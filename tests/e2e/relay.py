"""A loopback UDP relay for one client, which can change its source port as a NAT does."""

import select
import socket
import threading


def loopback_socket():
    made = socket.socket(type=socket.SOCK_DGRAM)
    made.bind(("127.0.0.1", 0))
    return made


class Relay:
    """`rewrite` may change each datagram on its way to the server. `sizes` are those of the server's datagrams.
    `carried` has the client's datagrams, and the server's."""

    def __init__(self, server_port, rewrite=lambda datagram: datagram):
        self.server, self.rewrite, self.sizes = ("127.0.0.1", server_port), rewrite, []
        self.front, self.backs = loopback_socket(), [loopback_socket()]
        self.port = self.front.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self.client, self.stopping, self.carried = None, False, ([], [])
        self.thread = threading.Thread(target=self.carry)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.stopping = True
        self.thread.join()
        for each in self.front, *self.backs:
            each.close()

    def change_port(self):
        self.backs.append(loopback_socket())

    def carry(self):
        while not self.stopping:
            for ready in select.select([self.front, self.backs[-1]], [], [], 0.02)[0]:
                datagram, sender = ready.recvfrom(65536)
                self.carried[ready is not self.front].append(datagram)
                if ready is self.front:
                    self.client = sender
                    self.backs[-1].sendto(self.rewrite(datagram), self.server)
                else:
                    self.sizes.append(len(datagram))
                    self.front.sendto(datagram, self.client)
