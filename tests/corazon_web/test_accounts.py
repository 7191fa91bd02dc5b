import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from corazon_web.accounts import entry
from jobs.datasets import store
from jobs.models import ApiToken, Dataset, Job
from jobs.visitors import Visitor
from tests.support.jobs import queued_job, run_next, upload
from tests.support.people import PASSWORD, is_logged_in, token_of

pytestmark = pytest.mark.usefixtures("own_data_folder")

NEW_PASSWORD = {"new_password1": "another long phrase", "new_password2": "another long phrase"}


@pytest.fixture
def user():
    return User.objects.create_user("lab", "lab@example.org", PASSWORD)


def test_signing_up_logging_out_and_in_again(client):
    client.post("/signup", {"username": "lab", "password1": PASSWORD, "password2": PASSWORD})
    assert is_logged_in(client)
    client.post("/logout")
    assert not is_logged_in(client)
    assert client.post("/login", {"username": "lab", "password": PASSWORD, "next": "//example.org"}).url == "/results"
    assert is_logged_in(client)


def test_a_double_click_on_create_account_leads_to_the_login(client, monkeypatch):
    monkeypatch.setattr(entry.rates, "spend", lambda *_: User.objects.create_user("lab"))
    page = client.post("/signup", {"username": "lab", "password1": PASSWORD, "password2": PASSWORD}, follow=True)
    assert "If that was you, log in" in page.text


@pytest.mark.parametrize(("came_from", "leads_to"), [("/results/X", "/results/X"), ("//example.org", "/")])
def test_signing_up_on_the_way_to_a_page_of_this_site_leads_there(client, came_from, leads_to):
    form = {"username": "lab", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post(f"/signup?next={came_from}", form).url == leads_to


def test_a_weak_password_is_refused(client):
    page = client.post("/signup", {"username": "lab", "password1": "password", "password2": "password"})
    assert "too common" in page.text
    assert not User.objects.exists()


def test_guessing_a_password_is_paused(client):
    User.objects.create_user("lab", password=PASSWORD)
    for _ in range(10):
        client.post("/login", {"username": "lab", "password": "guess"})
    assert client.post("/login", {"username": "lab", "password": PASSWORD}).status_code == 429


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(client):
    client.force_login(User.objects.create_user("lab"))
    token = re.search(r"corazon_[0-9a-f]{40}", client.post("/account", {"name": "script"}).text)[0]
    stored = ApiToken.objects.get()
    assert token not in client.get("/account").text + stored.digest
    headers = {"Authorization": f"Bearer {token}"}
    assert client.get("/api/v1/jobs/none", headers=headers).status_code == 404
    client.post(f"/account/tokens/{stored.pk}/revoke")
    assert client.get("/api/v1/jobs/none", headers=headers).status_code == 401


def test_guessing_across_many_names_is_paused_for_that_address_alone(client, user, monkeypatch):
    monkeypatch.setattr(entry, "WRONG_PASSWORDS_PER_HOUR", 3)
    for name in "abc":
        client.post("/login", {"username": name, "password": "guess"})
    right = {"username": "lab", "password": PASSWORD}
    assert client.post("/login", right).status_code == 429
    assert client.post("/login", right, REMOTE_ADDR="192.0.2.7").status_code == 302


def test_changing_the_password_takes_the_old_one_and_logs_other_browsers_out(client, user):
    (elsewhere := Client()).force_login(user)
    client.force_login(user)
    assert "incorrectly" in client.post("/account/password", {"old_password": "wrong"} | NEW_PASSWORD).text
    client.post("/account/password", {"old_password": PASSWORD} | NEW_PASSWORD)
    assert (is_logged_in(client), is_logged_in(elsewhere)) == (True, False)
    assert User.objects.get().check_password(NEW_PASSWORD["new_password1"])


def test_the_password_cannot_be_guessed_from_an_open_session(client, user):
    client.force_login(user)
    statuses = [client.post("/account/delete", {"password": "guess"}).status_code for _ in range(21)]
    assert statuses == [200] * 20 + [429]


def test_a_reset_link_comes_by_email_works_once_and_lifts_a_lockout(client, user, with_email, mailoutbox):
    for _ in range(10):
        client.post("/login", {"username": "lab", "password": "guess"})
    answers = [
        client.post("/account/forgot", {"email": email}, follow=True, headers={"Host": "localhost"})
        for email in ("nobody@example.org", "LAB@example.org")
    ]
    assert all("is on its way" in answer.text for answer in answers)
    (mail,) = mailoutbox
    link = re.search(r"https://lab\.example\.org(/account/reset/\S+)", mail.body)[1]
    token = token_of(user)
    client.post(client.get(link).url, NEW_PASSWORD)
    assert (is_logged_in(client), client.get("/api/v1/jobs", headers=token).status_code) == (True, 401)
    assert "has been used" in Client().get(link).text
    assert Client().post("/login", {"username": "lab", "password": NEW_PASSWORD["new_password1"]}).status_code == 302


def test_a_mailbox_cannot_be_flooded_with_reset_links(client, user, with_email, mailoutbox):
    statuses = [client.post("/account/forgot", {"email": user.email}).status_code for _ in range(6)]
    assert (statuses[-1], len(mailoutbox)) == (429, 5)


def test_without_email_the_admin_is_the_way_to_a_new_password(client, user, mailoutbox):
    assert "Ask the admin" in client.post("/account/forgot", {"email": user.email}).text
    assert not mailoutbox


def test_changing_the_address_takes_the_password(client, user):
    client.force_login(user)
    for password, address in (("wrong", "lab@example.org"), (PASSWORD, "new@example.org")):
        client.post("/account/email", {"email": "new@example.org", "password": password})
        assert User.objects.get().email == address


def test_deleting_an_account_removes_all_its_data_and_nobody_elses(client, child, user, other_user, settings):
    queued_job(Visitor(user))
    run_next(child)
    queued_job(Visitor(user))
    store([upload()], Visitor(user))
    kept, token = queued_job(Visitor(other_user)), token_of(user)
    client.force_login(user)
    assert "not your password" in client.post("/account/delete", {"password": "wrong"}).text
    assert Job.objects.count() == 3
    client.post("/account/delete", {"password": PASSWORD})
    assert [list(model.objects.all()) for model in (User, Job, Dataset)] == [[other_user], [kept], [kept.table]]
    assert [*settings.DATA_DIR.glob("datasets/*"), *settings.DATA_DIR.glob("results/*")] == [kept.table.folder]
    assert (is_logged_in(client), client.get("/api/v1/jobs", headers=token).status_code) == (False, 401)


def test_signing_up_can_be_turned_off(client, settings):
    settings.ALLOWS_SIGN_UP = False
    answer = client.post("/signup", {"username": "lab", "password1": PASSWORD, "password2": PASSWORD})
    assert (answer.status_code, User.objects.exists()) == (403, False)
    assert "Ask the admin" in answer.text
    assert "/signup" not in client.get("/login").text


def test_a_login_after_a_look_at_the_form_lasts_as_long_as_any(client, user, settings):
    client.get("/")
    answer = client.post("/login", {"username": "lab", "password": PASSWORD})
    assert answer.cookies["corazon_session"]["max-age"] == settings.SESSION_COOKIE_AGE
