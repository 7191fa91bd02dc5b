import psycopg
import redis

from tests.support.instance import Instance, free_port


def test_a_job_runs_through_postgres_and_redis(tmp_path, postgres_url, redis_url):
    with Instance(tmp_path, DATABASE_URL=postgres_url, REDIS_URL=redis_url).start("web") as site:
        job = site.submit()
        assert redis.Redis.from_url(redis_url).llen("jobs") == 1
        site.start("worker").wait_for(job, "download")
        assert site.file(job, "clusters.tsv").startswith(b"simulated_gene\tcluster\tsilhouette")
        with psycopg.connect(postgres_url) as database:
            assert database.execute("SELECT status, attempt FROM jobs_job").fetchall() == [("download", 1)]
        assert not (site.data / "corazon.sqlite3").exists()


def test_jobs_are_accepted_and_finished_while_the_broker_is_down(tmp_path):
    with Instance(tmp_path, REDIS_URL=f"redis://127.0.0.1:{free_port()}/0").start("web", "worker") as site:
        assert "clusters.tsv" in site.wait_for(site.submit(), "download")["files"]
