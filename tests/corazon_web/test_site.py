import logging
import re
import stat

import pytest
from django.core.management import call_command

from corazon_web.data_folder import prepared_data_folder, stored_secret_key
from corazon_web.help import PAGES
from corazon_web.logs import SecretHidingFormatter
from jobs.management.commands.write_recipe_page import recipe_page
from jobs.secrets import new_job_id


def test_each_instance_gets_a_private_secret_key_that_lasts(tmp_path):
    one, another = (prepared_data_folder(tmp_path / name) for name in "ab")
    assert stored_secret_key(one) == stored_secret_key(one) != stored_secret_key(another)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (one, one / "secret_key")] == [0o700, 0o600]


@pytest.mark.parametrize(
    "address",
    [
        "/results/{}",
        "/results/ {}/files/a.tsv",
        "/api/v1/jobs/{}",
        "/results?id={}",
        "/login?next=%2Fresults%2F{}",
        "/admin/jobs?find={}",
        "/account/reset/MQ/cx1-{}",
        "/mistyped/{}",
    ],
)
def test_logs_hide_the_secrets_in_addresses(address):
    job_id = new_job_id()
    record = logging.makeLogRecord({"msg": "Internal Server Error: %s", "args": (address.format(job_id),)})
    assert job_id not in SecretHidingFormatter().format(record)


@pytest.mark.django_db
def test_the_models_have_their_migrations():
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.django_db
@pytest.mark.parametrize("page", PAGES)
def test_links_between_help_pages_lead_somewhere(client, page):
    article = client.get(f"/help/{page}").text.partition("<article")[2].partition("</article>")[0]
    assert "<h1>" in article
    for target, anchor in re.findall(r'href="(?!https?:)([^"#]*)#?([^"]*)"', article):
        linked = client.get(f"/help/{target or page}")
        assert linked.status_code == 200, target
        assert not anchor or f'id="{anchor}"' in linked.text


@pytest.mark.django_db
def test_the_tutorials_pictures_are_served_and_small(client):
    pictures = re.findall(r'<img src="(pictures/[^"]+)"', client.get("/help/").text)
    assert pictures
    for picture in pictures:
        assert 1000 < len(client.get(f"/help/{picture}").getvalue()) < 150_000, picture


def test_the_manual_lists_todays_options(settings):
    assert (settings.DOCS_DIR / "recipe.md").read_text() == recipe_page(), "run: manage.py write_recipe_page"
