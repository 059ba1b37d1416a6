"""This machine's addresses and names, found without sending anything."""

import errno
import socket
from ipaddress import IPv4Address
from urllib.parse import urlencode

import psutil

from tapseek.errors import TapseekError

DEFAULT_PORT = 8765
LOOPBACK = "127.0.0.1"
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "tailscale", "bridge")


def lan_addresses() -> list[str]:
    """IPv4 addresses, the one that a tablet most likely reaches first: private, and not a container's or a VPN's."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(VIRTUAL), address.is_link_local, not address.is_private, str(address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET and not (address := IPv4Address(entry.address)).is_loopback
    ]
    return [address for *_, address in sorted(found)]


def own_names() -> list[str]:
    name = socket.gethostname().lower()
    return list(dict.fromkeys(["localhost", name, name.split(".")[0] + ".local"]))


def origin(host: str, port: int, https: bool = False) -> str:
    return f"{'https' if https else 'http'}://{host}:{port}"


def tablet_origin(port: int, https: bool, lan: bool) -> str:
    return origin([*(lan_addresses() if lan else []), LOOPBACK][0], port, https)


def link(origin: str, path: str = "/", **secrets: str) -> str:
    return f"{origin}{path}?{urlencode(secrets)}"


def listen(port: int, lan: bool) -> socket.socket:
    """From now on connections wait in line, and are answered as soon as the server is up."""
    try:
        listener = socket.create_server(("0.0.0.0" if lan else LOOPBACK, port), backlog=1024)
    except OSError as error:
        cause = "is in use, perhaps by another Tapseek" if error.errno == errno.EADDRINUSE else "cannot be opened"
        raise TapseekError(f"Port {port} {cause}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
