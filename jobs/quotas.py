"""How much one user or guest may store, have waiting, and send in an hour."""

import shutil
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from analytics.phrases import counted, in_bytes
from jobs import rates
from jobs.disk import DISK_FULL
from jobs.models import UNFINISHED, Job
from jobs.rates import LimitError
from jobs.usage import stored_bytes
from jobs.visitors import Visitor

# A class shares one address, so its guests together get several times what one may have.
ADDRESS_FACTOR = 10
UPLOADS_PER_JOB = 5
# Uploads stop while their results, the database and the jobs that were accepted still have room.
ROOM_PER_UPLOADED_BYTE, DISK_RESERVE = 5, 250_000_000


@dataclass(frozen=True)
class Allowance:
    """`rows` picks the jobs and uploads that count against it."""

    whose: str
    rows: dict[str, Any]
    storage: int
    factor: int = 1

    @property
    def key(self) -> str:
        return str(self.rows)

    def stored(self) -> int:
        return stored_bytes(**self.rows)


def allowances(visitor: Visitor) -> list[Allowance]:
    if visitor.user:
        return [Allowance("one account", {"owner": visitor.user.pk}, settings.USER_STORAGE_BYTES)]
    storage = settings.GUEST_STORAGE_BYTES
    of_all = Allowance(
        "the guests at one address", {"network": visitor.network}, storage * ADDRESS_FACTOR, ADDRESS_FACTOR
    )
    return [Allowance("one guest", {"browser": visitor.browser}, storage), of_all] if visitor.browser else [of_all]


def admit_upload(visitor: Visitor, size: int) -> None:
    require_room(visitor, size)
    _spend(visitor, "uploads", settings.JOBS_PER_HOUR * UPLOADS_PER_JOB)


def admit_job(visitor: Visitor) -> None:
    require_room(visitor, 0)
    for allowance in allowances(visitor):
        most = settings.MOST_WAITING_JOBS * allowance.factor
        if Job.objects.filter(status__in=UNFINISHED, **allowance.rows).count() >= most:
            raise LimitError(
                f"This server keeps at most {counted(most, 'unfinished job')} for {allowance.whose}. Submit this one "
                "when another has ended, or cancel one."
            )
    _spend(visitor, "jobs", settings.JOBS_PER_HOUR)


def require_room(visitor: Visitor, size: int) -> None:
    if not disk_has_room(size):
        raise LimitError(DISK_FULL, 507)
    for allowance in allowances(visitor):
        if (stored := allowance.stored()) + size > allowance.storage:
            way_out = "ask the admin for more room" if visitor.user else "log in"
            raise LimitError(
                f"This server stores at most {in_bytes(allowance.storage)} for {allowance.whose}, and "
                f"{in_bytes(stored)} of that is in use{f', which leaves no room for {in_bytes(size)}' * bool(size)}. "
                f"Delete jobs that you no longer need, or {way_out}. An upload without a job is cleared after a day.",
                413,
            )


def disk_has_room(size: int = 0) -> bool:
    disk = shutil.disk_usage(settings.DATA_DIR)
    return disk.free >= ROOM_PER_UPLOADED_BYTE * size + min(DISK_RESERVE, disk.total // 4)


def _spend(visitor: Visitor, acts: str, most: int) -> None:
    """What one allowance refuses is not counted against the other."""
    shares = allowances(visitor)
    for allowance in shares:
        rates.require_rate(acts, allowance.key, most * allowance.factor, allowance.whose)
    rates.count(acts, *(allowance.key for allowance in shares))
