"""An instance on either set-up, with the means to break it and to see what its database saw."""

import sqlite3
from contextlib import ExitStack, closing, suppress

import psutil
import psycopg
import requests

from tests.support.instance import EXAMPLE, Instance, wait_until
from tests.support.servers import Postgres, Redis

NOTE = "INSERT INTO ledger (job, attempt, status) VALUES (NEW.id, NEW.attempt, NEW.status);"
TRIGGER = "CREATE TRIGGER note AFTER UPDATE OF status ON jobs_job FOR EACH ROW"


class SetUp(Instance):
    def __init__(self, folder, **settings):
        super().__init__(folder, **settings)
        self.small_table = self.folder / "small.tsv"
        self.small_table.write_text("".join(EXAMPLE.read_text().splitlines(keepends=True)[:200]))

    def submit(self, table=None, recipe=None):
        return super().submit(table or self.small_table, recipe)

    def keep_ledger(self):
        """From now on the database itself notes every status that is written, even one that changes nothing."""
        self.sql("CREATE TABLE ledger (job bigint, attempt integer, status text)")
        for statement in self.LEDGER:
            self.sql(statement)

    def endings(self, job):
        """Each time that the job was ended: as what, and in which attempt."""
        ended = "ledger.status NOT IN ('queued', 'running')"
        return self.sql(
            f"SELECT ledger.status, ledger.attempt FROM ledger JOIN jobs_job ON id = job "
            f"WHERE public_id = '{job['id']}' AND {ended}"
        )

    def column(self, job, name):
        return self.sql(f"SELECT {name} FROM jobs_job WHERE public_id = '{job['id']}'")[0][0]

    def wait_for_heartbeat(self, job):
        """It shows that the child has been sent its request."""
        lease = self.column(job, "lease_until")
        wait_until(lambda: self.column(job, "lease_until") != lease, "the lease is renewed")

    def left_on_disk(self, job):
        return sorted(folder.name for folder in self.data.glob(f"results/{self.column(job, 'id')}/*"))

    def tables(self, job):
        return {name: self.file(job, name) for name in self.state(job)["files"] if name.endswith(".tsv")}

    def sql(self, statement):
        with closing(self.connect()) as database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def process(self, word):
        """The eldest with this word in its command, such as "web" or "worker"."""

        def find():
            for process in (process for part in self.parts for process in self.processes(part)):
                with suppress(psutil.NoSuchProcess):
                    if word in process.cmdline():
                        return process
            return None

        return wait_until(find, f"there is a {word} process")

    def job_child(self):
        return self.process("--warm")

    def freeze(self, process):
        process.suspend()
        wait_until(lambda: process.status() == psutil.STATUS_STOPPED, "the process is frozen")

    def revive(self, process):
        """Start a part again once it has ended, as Docker or systemd would. `corazon serve` does that for its own."""
        for part in [part for part, started in self.parts.items() if started.pid == process.pid]:
            self.parts.pop(part).wait()
            self.start(part)

    def preview(self):
        person = Person(self)
        form = {"table_key": person.post("/submit/upload", files=as_upload(self.small_table)).json()["key"]}
        return wait_until(lambda: person.post("/submit/check", form).json().get("preview"), "the preview is made")


class Embedded(SetUp):
    """SQLite and the embedded broker, under `corazon serve`."""

    PARTS = ("serve",)
    LEDGER = (f"{TRIGGER} BEGIN {NOTE} END",)

    def connect(self):
        return sqlite3.connect(self.data / "corazon.sqlite3", timeout=60, isolation_level=None)

    def freeze(self, process):
        """Between two writes. SQLite has one write lock, and all others wait for a process that is frozen with it."""
        with closing(self.connect()) as database:
            database.execute("BEGIN IMMEDIATE")
            super().freeze(process)


class Lab(SetUp):
    """PostgreSQL and Redis, with `corazon web` and `corazon worker`."""

    PARTS = ("worker", "web")
    LEDGER = (
        f"CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {NOTE} RETURN NEW; END $$",
        f"{TRIGGER} EXECUTE FUNCTION note()",
    )

    def __enter__(self):
        with ExitStack() as stack:
            self.postgres, self.redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            self._servers = stack.pop_all()
        self.environment |= {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url}
        return self

    def __exit__(self, *_):
        with self._servers:
            super().__exit__()

    def connect(self):
        return psycopg.connect(self.postgres.url, autocommit=True)


class Person:
    """A guest with a browser of their own."""

    def __init__(self, site):
        self.url, self.browser = site.url, requests.Session()
        self.get("/")

    def get(self, path):
        return self.browser.get(self.url + path, timeout=60)

    def post(self, path, form=None, **options):
        headers = {"X-CSRFToken": self.browser.cookies["corazon_csrf"]}
        return self.browser.post(self.url + path, form, headers=headers, timeout=60, allow_redirects=False, **options)

    def submit(self, table):
        answer = self.post("/", files=as_upload(table))
        assert answer.status_code == 302, answer.text
        return {"id": answer.headers["Location"].rpartition("/")[2]}


def as_upload(table):
    return {"table": (table.name, table.read_bytes())}
