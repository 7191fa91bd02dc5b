"""Who is asking, and what they may do with a job or an upload."""

import secrets
from dataclasses import dataclass
from typing import Any, Self

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from jobs.models import Dataset, Job, Owned
from jobs.secrets import digest, tidy_job_id

BROWSER_KEY = "browser"


@dataclass(frozen=True)
class Visitor:
    user: User | None = None
    browser: str = ""
    job_key: str = ""
    address: str = ""

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        user = request.user if isinstance(request.user, User) else None
        return cls(user, request.session.get(BROWSER_KEY, ""))

    @classmethod
    def remembered(cls, request: HttpRequest) -> Self:
        """The visitor, whose browser is recognised from now on. Setting the mark again renews the session."""
        request.session[BROWSER_KEY] = request.session.get(BROWSER_KEY) or secrets.token_hex(16)
        return cls.of(request)

    @property
    def ownership(self) -> dict[str, Any]:
        return {"owner": self.user} if self.user else {"browser": self.browser}

    @property
    def as_submitter(self) -> str:
        return f"user {self.user.pk}" if self.user else digest(self.browser or self.address)

    def owns(self, record: Owned) -> bool:
        if record.owner_id is not None:
            return self.user is not None and record.owner_id == self.user.pk
        return bool(self.browser) and record.browser == self.browser

    def controls(self, job: Job) -> bool:
        """Whether they may cancel or delete it. Knowing a guest job's ID is not enough for that."""
        has_key = job.owner_id is None and bool(self.job_key) and digest(self.job_key) == job.key_digest
        return has_key or self.owns(job)

    def find_job(self, typed_id: str) -> Job | None:
        """Any guest's job or the visitor's own. Another user's job is as absent as one that never was."""
        readable = Q(owner=None) | Q(owner=self.user)
        return Job.objects.filter(readable, public_id=tidy_job_id(typed_id)).first()

    def find_dataset(self, key: str) -> Dataset | None:
        try:
            dataset = Dataset.objects.filter(key=key).first()
        except ValidationError:
            return None
        return dataset if dataset and self.owns(dataset) else None

    def guest_jobs(self) -> QuerySet[Job]:
        jobs = Job.objects.filter(owner=None, browser=self.browser).order_by("-pk")
        return jobs if self.browser else jobs.none()
