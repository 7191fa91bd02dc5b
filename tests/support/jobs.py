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


def compared_job(visitor=GUEST):
    """Of six samples in two groups, which differ in the first ten of forty genes."""
    rows = [[100 + 7 * ((gene + at) % 5) + 900 * (gene < 10 and at < 3) for at in range(6)] for gene in range(40)]
    table = "gene,a,b,c,d,e,f\n" + "".join(f"g{gene},{','.join(map(str, row))}\n" for gene, row in enumerate(rows))
    files = {"table": table, "samples": "sample,drug\na,on\nb,on\nc,on\nd,off\ne,off\nf,off\n"}
    datasets = {role: store([upload(text.encode(), f"{role}.csv")], visitor) for role, text in files.items()}
    recipe = parse_recipe({"preset": "recommended", "compare": {"by": "drug", "groups": ["on", "off"]}})
    return submissions.submit(visitor, datasets, recipe)[0]


def run_next(child):
    job = states.claim_next()
    run_attempt(job, child)
    job.refresh_from_db()
    return job
