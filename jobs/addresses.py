from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


def full_address(request: HttpRequest, route: str, *parts: str) -> str:
    """For someone else to open: under the site's public name where it has one, however this visitor came in."""
    path = reverse(route, args=parts)
    return f"{settings.SITE_ORIGIN}{path}" if settings.SITE_ORIGIN else request.build_absolute_uri(path)
