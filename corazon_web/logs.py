"""Keeps secrets out of the log. A guest's job ID, a shared link and a password link all travel in addresses."""

import logging
import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

# The route's pattern stands in for the address, so nothing that a visitor sent is logged. A static file has none.
ACCESS_LOG_FORMAT = "%(h)s %(m)s %({corazon.route}e)s %(s)s %(M)s ms"
SECRETS = re.compile(
    r"""
    (/results/|/api/v1/jobs/|/account/reset/[^/\s]*/|[?&](?:id|next|find)=) (?!\d{1,12}/|<) [^/?&'"\n]+
    | () \b(?:(?:key|corazon)_[0-9a-f]{40}|(?=[a-z]{0,23}\d)[0-9a-z]{24})\b
    """,
    re.VERBOSE | re.IGNORECASE,
)


class SecretHidingFormatter(logging.Formatter):
    """Django and gunicorn both log the address of a failed request."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub(r"\1…", super().format(record))


def name_route(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        if request.resolver_match:
            request.META["corazon.route"] = f"/{request.resolver_match.route}"
        return response

    return middleware
