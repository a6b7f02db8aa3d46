"""The network between the game and a daemon, as a relay on loopback that can be slow, break or stall.

TLS passes through untouched, so the pin still holds. The fault strikes a connection once `after` bytes have
gone down it, which only the audio's ever reaches. With `bits_per_s`, all connections share one queue on the
way down, as in a home router, and bytes that are in it take their time even if their connection is closed.
"""

import contextlib
import socket
import socketserver
import threading
import time
from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import Any

import pytest

QUEUE_S = 0.2
PAYLOAD_SHARE = 1448 / 1514  # of an Ethernet frame


def deliver(packets: SimpleQueue[tuple[float, bytes]], to: socket.socket) -> None:
    """Sends each packet when it is due. An empty one is the end."""
    with contextlib.suppress(OSError):
        while True:
            due, packet = packets.get()
            time.sleep(max(0, due - time.monotonic()))
            if not packet:
                break
            to.sendall(packet)
    with contextlib.suppress(OSError):
        to.shutdown(socket.SHUT_RDWR)


class Relay(socketserver.BaseRequestHandler):
    server: "Link"

    def handle(self) -> None:
        self.server.connections += 1
        time.sleep(self.server.round_trip_s)  # TCP's handshake
        with contextlib.suppress(OSError), socket.create_connection(self.server.upstream) as upstream:
            for end in (upstream, self.request):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self.carry, args=(self.going_up(), upstream), daemon=True).start()
            self.carry(self.going_down(upstream), self.request)

    def carry(self, arrivals: Iterator[tuple[float, bytes]], to: socket.socket) -> None:
        packets: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
        sender = threading.Thread(target=deliver, args=(packets, to), daemon=True)
        sender.start()
        with contextlib.suppress(OSError):
            for sent, packet in arrivals:
                if not sender.is_alive():
                    break
                packets.put((sent + self.server.round_trip_s / 2, packet))
        packets.put((time.monotonic() + self.server.round_trip_s / 2, b""))
        sender.join()

    def going_up(self) -> Iterator[tuple[float, bytes]]:
        while chunk := self.request.recv(1 << 16):
            yield time.monotonic(), chunk

    def going_down(self, upstream: socket.socket) -> Iterator[tuple[float, bytes]]:
        link, sent = self.server, 0
        while chunk := upstream.recv(1 << 12):
            if link.fault and sent >= link.after:
                link.struck.set()
                if link.fault == "stall":
                    link.mended.wait()
                if link.fault == "cut":
                    return
            sent += len(chunk)
            yield link.queue_up(len(chunk)), chunk


class Link(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(
        self, daemon: Any, fault: str | None, after: int, bits_per_s: float = 0, round_trip_s: float = 0
    ) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        self.upstream = ("127.0.0.1", daemon.port)
        self.address = daemon.address.replace(f":{daemon.port}/", f":{self.server_address[1]}/")
        self.fault, self.after = fault, after
        self.bits_per_s, self.round_trip_s = bits_per_s, round_trip_s
        self.lock, self.free_at = threading.Lock(), 0.0
        self.bytes_down = self.connections = 0
        self.struck, self.mended = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def queue_up(self, size: int) -> float:
        """Waits for room in the queue, and returns when these bytes will have left it."""
        with self.lock:
            self.bytes_down += size
            sending_s = 8 * size / PAYLOAD_SHARE / self.bits_per_s if self.bits_per_s else 0
            left_at = self.free_at = max(self.free_at, time.monotonic()) + sending_s
        time.sleep(max(0, left_at - QUEUE_S - time.monotonic()))
        return left_at

    def close(self) -> None:
        self.mend()
        self.shutdown()
        self.server_close()

    def sever(self) -> None:
        """Cuts every connection, the stalled and the new."""
        self.fault, self.after = "cut", 0
        self.mended.set()

    def mend(self) -> None:
        self.fault = None
        self.mended.set()


@pytest.fixture
def start_link() -> Iterator[Callable[..., Link]]:
    """start_link(daemon, "cut" or "stall", after=BYTES) gives a Link, whose address the game takes."""
    links = []

    def start(daemon: Any, fault: str | None = None, after: int = 0, bits_per_s: float = 0) -> Link:
        links.append(Link(daemon, fault, after, bits_per_s))
        return links[-1]

    yield start
    for link in links:
        link.close()
