"""Running totals of what each owner stores, so that the admin's list need not add up every row.

They are kept outside the transactions that they follow, so that a frozen worker holds no lock which all guests need.
A crash can therefore leave one off until the hourly recount, and quotas never rely on them.
"""

from contextlib import suppress

from django.contrib.auth.models import User
from django.db import Error as DatabaseError
from django.db.models import F, Sum

from jobs.models import Dataset, Job, Usage


def stored_bytes(**whose: object) -> int:
    return sum(model.objects.filter(**whose).aggregate(size=Sum("size", default=0))["size"] for model in (Dataset, Job))


def add(owner_id: int | None, *, jobs: int = 0, size: int = 0) -> None:
    """Follows the change that it counts, which must not seem to have failed if only this does."""
    with suppress(DatabaseError):
        if not Usage.objects.filter(owner=owner_id).update(jobs=F("jobs") + jobs, size=F("size") + size):
            recount(owner_id)


def recount(owner_id: int | None) -> None:
    totals = {"jobs": Job.objects.filter(owner=owner_id).count(), "size": stored_bytes(owner=owner_id)}
    if not Usage.objects.filter(owner=owner_id).update(**totals):
        Usage.objects.bulk_create([Usage(owner_id=owner_id, **totals)], ignore_conflicts=True)


def recount_all() -> None:
    for owner_id in (None, *User.objects.values_list("pk", flat=True)):
        recount(owner_id)
