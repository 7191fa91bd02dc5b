import re
from hashlib import sha256

import requests
from django.apps import apps

PASSWORD = "correct horse battery"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def token_of(user):
    digest = sha256(f"token of {user}".encode()).hexdigest()
    apps.get_model("jobs.ApiToken").objects.create(user=user, digest=digest)
    return bearer(f"token of {user}")


def is_logged_in(client):
    return client.get("/account").status_code == 200


class Browser:
    """Uses a real instance's forms, without the cost of Chromium."""

    def __init__(self, url):
        self.url, self.session = url, requests.Session()
        self.get("/login")

    def get(self, path):
        answer = self.session.get(self.url + path)
        answer.raise_for_status()
        return answer

    def post(self, path, **form):
        answer = self.session.post(
            self.url + path, form | {"csrfmiddlewaretoken": self.session.cookies["corazon_csrf"]}
        )
        answer.raise_for_status()
        return answer

    def new_token(self):
        return re.search(r"corazon_[0-9a-f]{40}", self.post("/account", name="script").text)[0]
