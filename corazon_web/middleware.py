from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from analytics.phrases import in_bytes
from corazon_web.errors import refusal

type View = Callable[[HttpRequest], HttpResponse]

# Plotly writes its own styles and compiles its WebGL code at run time. No inline script and no other host is allowed.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# A form's other fields and the multipart framing must not push a file of exactly the limit over it.
FORM_ALLOWANCE = 100_000


def private_pages(respond: View) -> View:
    """Keep every page out of caches and search engines: its address may be a guest's only secret."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.setdefault("Cache-Control", "no-store")
        response.setdefault("X-Robots-Tag", "noindex")
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    return middleware


def upload_limit(respond: View) -> View:
    """Refuse by the declared length, before any of the body is read. Django reads no further than that length."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length, limit = request.headers.get("Content-Length", ""), settings.LIMITS.upload_bytes
        if not length.isdecimal() or int(length) <= limit + FORM_ALLOWANCE:
            return respond(request)
        message = (
            f"The upload is {in_bytes(int(length))}, and this server takes at most {in_bytes(limit)}. "
            "Compress the file with gzip, or ask the admin to raise the limit."
        )
        return refusal(request, message, 413)

    return middleware
