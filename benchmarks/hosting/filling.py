"""Fills an instance with copies of its one job's row. It runs inside `corazon manage shell`."""

import json
from itertools import batched
from random import Random

from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client

from jobs.housekeeping import keep_house
from jobs.models import ApiToken, Dataset, Job, Status
from jobs.secrets import digest, new_job_id, new_token
from jobs.visitors import BROWSER_KEY

JOBS_PER_USER = 500
MOST_WAITING = 200
BATCH = 2000
TISSUES, RARE_SHARE = ("liver", "heart", "brain"), 1 / 500


def fill(count: int) -> None:
    """One user owns half, other users a quarter and guests the rest. Prints what it takes to visit as them."""
    owner, admin = User.objects.create_user("owner"), User.objects.create_superuser("admin")
    others = User.objects.bulk_create(User(username=f"user{n}") for n in range(1 + count // JOBS_PER_USER))
    model = Job.objects.values().get() | {"id": None}

    def copy(number: int) -> Job:
        whose = {"owner_id": others[number // 4 % len(others)].pk if number % 2 else owner.pk, "network": ""}
        if number % 4 == 3:
            whose = {"owner_id": None, "browser": "regular" if number < 4000 else f"guest {number // 40}"}
        table = Dataset(file_names=["counts.tsv"], size=250_000, **whose)
        own = {"public_id": new_job_id(), "name": _name(number), "turn": number}
        if number % 50 == 1:
            own |= {"status": Status.ERROR, "traceback": "Traceback"}
        elif number >= count - min(MOST_WAITING, count // 4):
            own |= {"status": Status.QUEUED}
        job = Job(**model | whose | own)
        job.table = table
        return job

    for batch in batched(map(copy, range(count)), BATCH, strict=False):
        Dataset.objects.bulk_create(job.table for job in batch)
        Job.objects.bulk_create(batch)
    last = copy(3)
    last.table, last.status, last.browser, last.turn = Dataset.objects.earliest("pk"), Status.QUEUED, "", count
    last.save()
    keep_house()  # A worker does this every hour.
    ApiToken.objects.create(user=owner, digest=digest(token := new_token()))
    visitors = {"owner": owner, "other": others[0], "admin": admin, "guest": None}
    headers = {name: _cookie(user) for name, user in visitors.items()}
    print(json.dumps({"waiting": last.public_id, "headers": headers | {"token": {"Authorization": f"Bearer {token}"}}}))


def _name(number: int) -> str:
    random = Random(number)
    tissue = "spleen" if random.random() < RARE_SHARE else random.choice(TISSUES)
    return f"GSE{random.randrange(10**6)}_{tissue}_counts.tsv, run {number}"


def _cookie(user: User | None) -> dict[str, str]:
    client = Client()
    if user:
        client.force_login(user)
    session = client.session
    session.update({} if user else {BROWSER_KEY: "regular"})
    session.save()
    return {"Cookie": f"{settings.SESSION_COOKIE_NAME}={session.session_key}"}
