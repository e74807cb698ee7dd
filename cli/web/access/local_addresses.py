"""This computer's addresses, in the order in which a phone is likely to reach them."""

import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address

import ifaddr

Address = IPv4Address | IPv6Address

# Set aside for documentation, so only the default route leads to them.
_NOWHERE = {4: (socket.AF_INET, "203.0.113.1"), 6: (socket.AF_INET6, "2001:db8::1")}
_TUNNEL = re.compile(r"^(u?tun|tap|wg|ppp|ipsec|zt)|vpn|tunnel|wintun|wireguard|tailscale|zerotier|nordlynx", re.I)
_VIRTUAL = re.compile(r"^(docker|br-|virbr|veth|vmnet|vboxnet)|virtual|vmware", re.I)


def network_addresses(version: int) -> list[Address]:
    """This computer's addresses, likeliest first.

    The default route's comes first, unless a VPN has taken that over: the phones at the table are not in it.
    """
    adapters, routed = adapter_names(version), _default_route_address(version)

    def rank(address: Address) -> tuple[bool, ...]:
        name = adapters[address]
        # Home routers hand out these two ranges.
        ranges = (not str(address).startswith(start) for start in ("192.168.", "10."))
        is_tunnel, is_virtual = bool(_TUNNEL.search(name)), bool(_VIRTUAL.search(name))
        return is_tunnel or address != routed, is_tunnel or is_virtual, *ranges

    return sorted(adapters, key=rank)


def adapter_names(version: int) -> dict[Address, str]:
    """Each address that another device could use, with the name of its network adapter."""
    found = {
        ip_address(each.ip if isinstance(each.ip, str) else each.ip[0]): adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
    }
    return {
        address: name
        for address, name in found.items()
        if address.version == version and not (address.is_loopback or address.is_link_local)
    }


def _default_route_address(version: int) -> Address | None:
    """The address that the default route uses.

    Connecting a datagram socket only looks the route up. No packet is sent.
    """
    family, nowhere = _NOWHERE[version]
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as unsent:
            unsent.connect((nowhere, 9))
            return ip_address(unsent.getsockname()[0])
    except OSError:
        return None
