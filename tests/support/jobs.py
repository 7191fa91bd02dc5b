"""Jobs made and run inside the test's own process and database, by a real child process."""

from django.core.files.uploadedfile import SimpleUploadedFile

from analytics.recipe import parse_recipe
from jobs import states, submissions
from jobs.datasets import store
from jobs.visitors import Visitor
from jobs.worker.attempts import run_attempt

COUNTS = b"gene\ta\tb\tc\n" + b"".join(
    b"g%d\t%d\t%d\t%d\n" % (n, 20 + n, 90 - 2 * n, 30 + n % 7 * 9) for n in range(30)
)
GUEST = Visitor(browser="a guest's browser")


def upload(content=COUNTS, name="counts.tsv"):
    return SimpleUploadedFile(name, content)


def queued_job(visitor=GUEST, recipe=None, content=COUNTS):
    parsed = parse_recipe(recipe or {"preset": "recommended"})
    return submissions.submit(visitor, {"table": store([upload(content)], visitor)}, parsed)[0]


def run_next(child):
    job = states.claim_next()
    run_attempt(job, child)
    job.refresh_from_db()
    return job
