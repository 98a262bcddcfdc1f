"""Which user of this machine is at the other end of a connection. Linux tells, through sock_diag(7)."""

import socket
import struct
import sys
from ipaddress import ip_address

Address = tuple[str, int]

_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _REQUEST, _ANY = 4, 20, 1, 0xFFFFFFFF


def owner(near: Address, far: Address) -> int | None:
    """The user who holds the TCP socket from `near` to `far`; None if there is none, or no telling."""
    if sys.platform != "linux":
        return None
    source, target = (ip_address(host) for host, _ in (near, far))
    family = socket.AF_INET if source.version == 4 else socket.AF_INET6
    ports = struct.pack("!HH", near[1], far[1])
    which = struct.pack("=4s16s16sIII", ports, source.packed, target.packed, 0, _ANY, _ANY)
    request = struct.pack("=BBxxI", family, socket.IPPROTO_TCP, _ANY) + which
    header = struct.pack("=IHH8x", 16 + len(request), _SOCK_DIAG_BY_FAMILY, _REQUEST)
    try:
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.send(header + request)
            answer = kernel.recv(1024, socket.MSG_DONTWAIT)
    except OSError:
        return None
    kind, found, user, inode = struct.unpack_from("=4xH14x4s56xII", answer)
    # A socket that was closed lingers as root's, without an inode. For one that is gone, a listener answers.
    return user if kind == _SOCK_DIAG_BY_FAMILY and found == ports and inode else None


def own_users(listener: socket.socket) -> frozenset[int] | None:
    """This user and root, who can read the graph's files anyway. None where users cannot be told apart."""
    address = listener.getsockname()[:2]
    user = owner(address, (address[0], 0))
    return None if user is None else frozenset({user, 0})
