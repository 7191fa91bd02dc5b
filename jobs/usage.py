"""Running totals of what each owner stores, so that the admin's list need not add up every row.

They are kept outside the transactions that they follow, so that a frozen worker holds no lock which all guests need.
Nor does a change fail with its total. One can therefore be off until the hourly recount, so quotas add up the rows.
"""

from contextlib import suppress

from django.contrib.auth.models import User
from django.db import Error as DatabaseError
from django.db.models import F, Sum

from jobs.models import Dataset, Job, Usage


def stored_bytes(**whose: object) -> int:
    return sum(model.objects.filter(**whose).aggregate(size=Sum("size", default=0))["size"] for model in (Dataset, Job))


def add(owner_id: int | None, *, jobs: int = 0, size: int = 0) -> None:
    """Follows the change that it counts."""
    with suppress(DatabaseError):
        if not Usage.objects.filter(owner=owner_id).update(jobs=F("jobs") + jobs, size=F("size") + size):
            recount(owner_id)


def recount(owner_id: int | None) -> None:
    with suppress(DatabaseError):
        totals = {"jobs": Job.objects.filter(owner=owner_id).count(), "size": stored_bytes(owner=owner_id)}
        if not Usage.objects.filter(owner=owner_id).update(**totals):
            Usage.objects.create(owner_id=owner_id, **totals)


def recount_all() -> None:
    for owner_id in (None, *User.objects.values_list("pk", flat=True)):
        recount(owner_id)
