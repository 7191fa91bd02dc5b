"""Who is asking, and what they may do with a job or an upload."""

import secrets
from dataclasses import dataclass
from ipaddress import ip_network
from typing import Any, Self

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from jobs.addresses import plain_address
from jobs.models import Dataset, Job, Owned
from jobs.secrets import digest, keyed_digest, tidy_job_id

BROWSER_KEY = "browser"
FIRST_LOOK_SECONDS = 24 * 3600


def network_of(request: HttpRequest) -> str:
    """A digest of the visitor's address. With IPv6, one machine can use every address of its /64."""
    address = plain_address(request.META["REMOTE_ADDR"].partition("%")[0])
    return keyed_digest(str(ip_network((address, 64), strict=False) if address.version == 6 else address))


@dataclass(frozen=True)
class Visitor:
    user: User | None = None
    browser: str = ""
    job_key: str = ""
    network: str = ""

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        user = request.user if isinstance(request.user, User) else None
        return cls(user, request.session.get(BROWSER_KEY, ""), network=network_of(request))

    @classmethod
    def remembered(cls, request: HttpRequest) -> Self:
        """The visitor, whose browser is recognised from now on. Setting the mark again renews the session."""
        # A monitor or a crawler never comes back with its cookie, so a session that is only a look is a short one.
        request.session.set_expiry(
            FIRST_LOOK_SECONDS if request.session.is_empty() and request.method != "POST" else None
        )
        request.session[BROWSER_KEY] = request.session.get(BROWSER_KEY) or secrets.token_hex(16)
        return cls.of(request)

    @property
    def may_submit(self) -> bool:
        return self.user is not None or settings.ALLOWS_GUESTS

    @property
    def ownership(self) -> dict[str, Any]:
        if self.user:
            return {"owner": self.user, "browser": "", "network": ""}
        return {"browser": self.browser, "network": self.network}

    @property
    def as_submitter(self) -> str:
        return f"user {self.user.pk}" if self.user else digest(self.browser or self.network)

    def owns(self, record: Owned) -> bool:
        if record.owner_id is not None:
            return self.user is not None and record.owner_id == self.user.pk
        return bool(self.browser) and record.browser == self.browser

    def controls(self, job: Job) -> bool:
        """Whether they may change it. Knowing a guest job's ID, or a link, is not enough for that."""
        has_key = job.owner_id is None and bool(self.job_key) and digest(self.job_key) == job.key_digest
        return has_key or self.owns(job)

    def find_job(self, typed_id: str) -> Job | None:
        """A guest's job, the visitor's own, or a shared one. Any other is as absent as one that never was."""
        tidy = tidy_job_id(typed_id)
        job = Job.objects.filter(Q(public_id=tidy) | Q(link_id=tidy)).first()
        if job is None or (job.expires and job.expires < timezone.now()):
            return None
        if job.owner_id is None or self.owns(job):
            return job
        job.address_id = tidy
        return job if job.link_id == tidy and job.owner and job.owner.is_active else None

    def find_dataset(self, key: str) -> Dataset | None:
        try:
            dataset = Dataset.objects.filter(key=key).first()
        except ValidationError:
            return None
        return dataset if dataset and self.owns(dataset) else None

    def guest_jobs(self) -> QuerySet[Job]:
        """Only a guest's job names a browser."""
        return Job.objects.filter(browser=self.browser) if self.browser else Job.objects.none()
