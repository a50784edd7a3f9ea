"""What a laptop needs in order to serve a class: an address that phones can reach, and enough connections."""

import ipaddress
import socket
import sys
from contextlib import suppress
from urllib.parse import urlsplit
lazy import resource

import psutil
from flask import current_app, has_app_context

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERY_INTERFACE = ("0.0.0.0", "::")

# Containers, virtual machines and VPNs have addresses too, which no phone in the room can reach.
_VIRTUAL = (
    "br-",
    "bridge",
    "docker",
    "tailscale",
    "tap",
    "tun",
    "utun",
    "vbox",
    "veth",
    "virbr",
    "virtualbox",
    "vmnet",
    "vmware",
    "wg",
    "zt",
)
_MOST_CONNECTIONS = 2_000  # 300 phones, each with the six that a browser may keep open
_WINDOWS_CONNECTIONS = 500  # Python's select() watches 512 sockets there
_OTHER_FILES = 100  # the database, uploads on their way to disk, and modules being imported


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses on its networks, the likeliest to be the classroom's first."""
    is_up = {name: interface.isup for name, interface in psutil.net_if_stats().items()}
    ranked = []
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if entry.family == socket.AF_INET and is_up.get(name, True):
                address = ipaddress.ip_address(entry.address)
                if not (address.is_loopback or address.is_link_local):
                    ranked.append((name.lower().startswith(_VIRTUAL), entry.address))
    return [address for _, address in sorted(ranked, key=lambda pair: pair[0])]


def for_other_devices(address: str) -> str | None:
    """The URL `address` as a phone would open it, or None if only this computer can."""
    parts = urlsplit(address)
    if parts.hostname not in (*LOOPBACK, *EVERY_INTERFACE):
        return address
    is_open = has_app_context() and current_app.config.get("LISTENS_ON_LAN")
    hosts = lan_addresses() if is_open else []
    if not hosts:
        return None
    port = parts.netloc.rpartition("]")[2].partition(":")[2]
    return parts._replace(netloc=f"{hosts[0]}:{port}" if port else hosts[0]).geturl()


def raise_connection_limit() -> int:
    """Ask the system for enough open files (macOS starts at 256), and return how many connections fit."""
    if sys.platform == "win32":
        return _WINDOWS_CONNECTIONS

    def allowed(limit: int) -> int:
        wanted = _MOST_CONNECTIONS + _OTHER_FILES
        return wanted if limit == resource.RLIM_INFINITY else min(limit, wanted)

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed(soft) < allowed(hard):
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed(hard), hard))
    files = allowed(resource.getrlimit(resource.RLIMIT_NOFILE)[0])
    return max(files - _OTHER_FILES, files // 2)
