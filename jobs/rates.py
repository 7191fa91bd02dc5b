"""How often one user, guest or address may do a thing. The counts are rows, so all web processes share them."""

from datetime import timedelta
from math import ceil

from django.utils import timezone

from analytics.errors import InputError
from analytics.phrases import counted
from jobs.models import Act
from jobs.secrets import keyed_digest

WINDOW = timedelta(hours=1)


class LimitError(InputError):
    """A quota or a rate is used up. `status` is for HTTP."""

    def __init__(self, message: str, status: int = 429) -> None:
        super().__init__(message)
        self.status = status


def seconds_to_wait(acts: str, who: str, most: int) -> float:
    """`acts` is a plural such as "uploads", of which `who` may do `most` in an hour."""
    since = timezone.now() - WINDOW
    latest = Act.objects.filter(key=_key(acts, who), at__gt=since).order_by("-at").values_list("at", flat=True)
    return sum((oldest_that_counts - since).total_seconds() for oldest_that_counts in latest[most - 1 : most])


def require_rate(acts: str, who: str, most: int, whose: str) -> None:
    """`whose` is how the refusal names `who`."""
    if seconds := seconds_to_wait(acts, who, most):
        wait = counted(ceil(seconds / 60), "minute")
        raise LimitError(f"This server takes at most {most:,} {acts} an hour from {whose}. Try again in {wait}.")


def count(acts: str, *whos: str) -> None:
    Act.objects.bulk_create(Act(key=_key(acts, who), at=timezone.now()) for who in whos)


def spend(acts: str, who: str, most: int, whose: str) -> None:
    require_rate(acts, who, most, whose)
    count(acts, who)


def forget_old_acts() -> None:
    Act.objects.filter(at__lt=timezone.now() - WINDOW).delete()


def _key(acts: str, who: str) -> str:
    return keyed_digest(f"{acts} {who}")
