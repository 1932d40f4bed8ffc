"""Elastic addresses, and the private ones that a subnet has free."""

import itertools
from typing import Any

from correcting import AwsError, Call, Correction, Object

ADDRESS = Object(
    key="PublicIp",
    created_by=["AllocateAddress"],
    shown_by={"AllocateAddress": "", "DescribeAddresses": "Addresses"},
)
# AWS keeps the first addresses of each subnet for itself.
RESERVED_ADDRESSES = 4

Correction(
    "ec2",
    "address-pool",
    does="An elastic address is from the pool `amazon` and the region's border group, unless others are given.",
    evidence="API model: the members of `AllocateAddress` and `Address`. The defaults: AWS CLI's example of "
    "`allocate-address`.",
).keeps(ADDRESS, PublicIpv4Pool="amazon", NetworkBorderGroup="{region}")

Correction(
    "ec2",
    "address-private-ip",
    does="An elastic address is associated with the private address that was asked for.",
    evidence="API model: the documentation of `AssociateAddress.PrivateIpAddress`.",
).keeps(
    Object(
        key="AssociationId",
        created_by=["AssociateAddress"],
        shown_by={"DescribeAddresses": "Addresses"},
    ),
    "PrivateIpAddress",
)


def free_addresses(call: Call, subnet: Any, count: int) -> list[str]:
    """From the subnet's end, since moto gives instances theirs from its start."""
    interfaces = [one for one in call.backend().enis.values() if one.subnet is subnet]
    taken = {address["PrivateIpAddress"] for one in interfaces for address in one.private_ip_addresses}
    last = subnet.cidr.num_addresses - 2
    candidates = (str(subnet.cidr[index]) for index in range(last, RESERVED_ADDRESSES - 1, -1))
    found = list(itertools.islice((address for address in candidates if address not in taken), count))
    if len(found) < count:
        raise AwsError("InsufficientFreeAddressesInSubnet", f"The subnet {subnet.id} has too few free addresses", 400)
    return found
