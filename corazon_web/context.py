from django.conf import settings
from django.http import HttpRequest


def switches(request: HttpRequest) -> dict[str, bool]:
    """What the admin has turned on, for every template."""
    return {
        "allows_guests": settings.ALLOWS_GUESTS,
        "allows_sign_up": settings.ALLOWS_SIGN_UP,
        "sends_email": settings.SENDS_EMAIL,
    }
