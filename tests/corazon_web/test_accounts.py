import re

import pytest
from django.contrib.auth.models import User

from jobs.models import ApiToken

pytestmark = pytest.mark.django_db

PASSWORD = "correct horse battery"


def is_logged_in(client):
    return client.get("/account").status_code == 200


def test_signing_up_logging_out_and_in_again(client):
    client.post("/signup", {"username": "lab", "password1": PASSWORD, "password2": PASSWORD})
    assert is_logged_in(client)
    client.post("/logout")
    assert not is_logged_in(client)
    assert client.post("/login", {"username": "lab", "password": PASSWORD, "next": "//example.org"}).url == "/results"
    assert is_logged_in(client)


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
