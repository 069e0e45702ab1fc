"""The host names that this server accepts, and the origin used in its links."""

import socket
from collections.abc import Sequence
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


class Addresses:
    def __init__(
        self,
        host: str,
        bound_address: str,
        port: int,
        url: str | None,
        allowed_origins: Sequence[str] = (),
    ) -> None:
        """`host` is the user's argument, and `bound_address` is the IP address it resolved to."""
        self.url = url
        self.allowed_origins = allowed_origins
        self.is_public = url is not None or not ip_address(bound_address).is_loopback
        self._allowed_hosts = {
            *_LOOPBACK_NAMES,
            host.lower(),
            urlsplit(url or "").hostname or bound_address,
        }
        if not ip_address(bound_address).is_loopback:
            hostname = socket.gethostname().lower()
            self._allowed_hosts |= {hostname, f"{hostname}.local"}
        hosts = [host]
        if ip_address(bound_address).is_unspecified:
            hosts = _list_interface_addresses(ip_address(bound_address).version) or ["localhost"]
        self.origins = (
            [url] if url else [f"http://{_bracket_ipv6(address)}:{port}" for address in hosts]
        )

    def is_allowed_host(self, host: str, local_address: str) -> bool:
        """Return whether Host header `host` names this server, reached at `local_address`."""
        name = _parse_hostname(host)
        return name in self._allowed_hosts or name == local_address

    def is_allowed_origin(self, origin: str, host: str) -> bool:
        return origin.lower() in (f"http://{host.lower()}", self.url, *self.allowed_origins)

    def get_link_origin(self, host: str) -> str:
        """Return the origin of the GM's `host`, unless players need a different one."""
        is_only_local = self.is_public and _parse_hostname(host) in (
            *_LOOPBACK_NAMES,
            "0.0.0.0",
            "::",
        )
        return self.origins[0] if self.url or is_only_local else f"http://{host}"


@lru_cache(maxsize=16)
def _parse_hostname(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
        # Accessing `port` validates it.
        return (
            parts.hostname if parts.netloc == host and "@" not in host and parts.port != 0 else None
        )
    except ValueError:
        return None


def _bracket_ipv6(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _list_interface_addresses(version: int) -> list[str]:
    """Return the externally reachable addresses, home networks before virtual ones."""
    raw_addresses = (address.ip for adapter in ifaddr.get_adapters() for address in adapter.ips)
    addresses = (
        ip_address(address if isinstance(address, str) else address[0]) for address in raw_addresses
    )
    usable = [
        str(address)
        for address in addresses
        if address.version == version and not (address.is_loopback or address.is_link_local)
    ]
    return sorted(
        usable, key=lambda address: (not address.startswith("192.168."), address.startswith("172."))
    )
