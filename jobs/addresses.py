from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


def full_address(request: HttpRequest, route: str, *parts: str) -> str:
    """For someone else to open: under the site's public name where it has one, however this visitor came in."""
    path = reverse(route, args=parts)
    return f"{settings.SITE_ORIGIN}{path}" if settings.SITE_ORIGIN else request.build_absolute_uri(path)


def plain_address(text: str) -> IPv4Address | IPv6Address:
    """A socket that listens on both kinds reports an IPv4 visitor as ::ffff:192.0.2.1."""
    address = ip_address(text)
    return getattr(address, "ipv4_mapped", None) or address
