import pytest

from tests.support.instance import wait_until
from tests.support.set_ups import Embedded
from tests.system.trials import Trials, assert_finishes_once, disk_filled, on_trial


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with on_trial(Embedded, tmp_path_factory.mktemp("embedded")) as site:
        yield site


def test_jobs_give_way_to_pages(site):
    site.wait_for(site.submit(), "download")
    assert site.job_child().nice() == max(5, site.process("web").nice())


def test_a_damaged_message_stops_nothing(site):
    (damaged := site.data / "broker" / "messages" / "0_half.quick.msg").write_text('{"body": ')
    worker = site.process("worker")
    assert site.preview()["kind"] == "counts"
    assert not damaged.exists()
    assert site.process("worker") == worker


def test_a_job_can_be_deleted_to_make_room_on_a_full_disk(site):
    assert_finishes_once(site, job := site.submit())
    wait_until((site.data / "tmp" / "ballast").exists, "the worker has its ballast")
    # With its log empty, SQLite can write nothing without new room.
    site.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    with disk_filled(site):
        wait_until(lambda: site.delete(job).ok, "the job is deleted")
    assert site.state(job) == {"status": "invalid"}


class TestEmbedded(Trials):
    pass
