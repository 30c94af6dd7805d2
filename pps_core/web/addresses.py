"""The addresses to print, found from settings and this host's interfaces. Nothing is contacted."""

import fcntl
import socket
import struct
from collections.abc import Sequence
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import qrcode

from pps_core.errors import InputError

EVERY_INTERFACE = ("", "0.0.0.0", "::")
SIOCGIFFLAGS, SIOCGIFADDR = 0x8913, 0x8915  # from Linux's netdevice(7)
IFF_LOOPBACK, IFF_RUNNING = 0x8, 0x40


def local_url(host: str, port: int, secure: bool = False) -> str:
    """Where a browser on this computer finds a server that listens on `host`."""
    host = "127.0.0.1" if host in EVERY_INTERFACE else host
    return f"{'https' if secure else 'http'}://{f'[{host}]' if ':' in host else host}:{port}/"


def tablet_urls(host: str, port: int, public_url: str = "", secure: bool = False) -> list[str]:
    """Where a tablet may find the server, likeliest first; empty if it is on loopback only."""
    if public_url:
        if not public_url.lower().startswith(("http://", "https://")):
            raise InputError(
                f"the public URL {public_url!r} must start with http:// or https://, "
                "like https://study.example.org/"
            )
        parts = urlsplit(public_url)  # the page finds its files from the last slash
        return [parts._replace(path=parts.path.rstrip("/") + "/").geturl()]
    if host in EVERY_INTERFACE:
        return [local_url(address, port, secure) for address in _interface_addresses()]
    return [] if is_loopback(host) else [local_url(host, port, secure)]


def banner(host: str, port: int, urls: Sequence[str], hint: str = "--host 0.0.0.0") -> list[str]:
    """Lines that say where the study is. `hint` is the setting that opens it to the network."""
    if urls:
        tablet = " or ".join(urls)
    elif host in EVERY_INTERFACE:
        tablet = "no network found; join the tablet's network, and open this computer's address"
    else:
        tablet = f"to open it to a tablet on your network, start again with {hint}"
    return [f"Study:   {local_url(host, port)}", f"Tablet:  {tablet}"]


def qr_code(text: str) -> list[list[bool]]:
    """Rows of modules, true where dark, with the quiet border."""
    code = qrcode.QRCode(mask_pattern=2)  # trying all eight masks takes ten times as long
    code.add_data(text)
    return code.get_matrix()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _interface_addresses() -> list[str]:
    """IPv4 addresses of the connected interfaces, real devices before bridges and tunnels."""
    names = [name for _, name in socket.if_nameindex()]
    names.sort(key=lambda name: not Path("/sys/class/net", name, "device").exists())
    addresses = []
    with socket.socket() as handle:
        for name in names:
            request = struct.pack("256s", name.encode())
            try:
                (flags,) = struct.unpack_from("H", fcntl.ioctl(handle, SIOCGIFFLAGS, request), 16)
                address = fcntl.ioctl(handle, SIOCGIFADDR, request)[20:24]
            except OSError:  # it has no address, or this is not Linux
                continue
            if flags & IFF_RUNNING and not flags & IFF_LOOPBACK:
                addresses.append(socket.inet_ntoa(address))
    return addresses
