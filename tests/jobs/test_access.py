"""Every route of the site, as each kind of visitor. A new route fails here until it has a rule."""

import re
from dataclasses import dataclass, field

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from jobs import owning, submissions
from jobs.models import ApiToken, Job
from jobs.secrets import digest, new_job_id, new_job_key
from jobs.tools import scorings, tasks
from jobs.visitors import BROWSER_KEY, Visitor
from tests.support.jobs import GUEST, compared_job, run_next, upload
from tests.support.quick import lend_for_quick_tasks

EVERYONE = {"stranger", "ID holder", "submitter", "owner", "other user", "link holder", "admin"}
LOGGED_IN = {"owner", "other user", "admin"}
# Who gets through, by what the address names. Only the stranger does not know the ID in it.
PUBLIC = {"nothing": EVERYONE}
USERS = {"nothing": LOGGED_IN}
READ = {"guest's job": EVERYONE - {"stranger"}, "user's job": {"owner", "link holder"}}
CHANGE = {"guest's job": {"submitter"}, "user's job": {"owner"}}
SCORING = {"scoring": EVERYONE - {"stranger"}}
ADMIN = {"nothing": {"admin"}}

JOB, API_JOB = "results/<str:job_id>", "api/v1/jobs/<id>"
RULES = {
    **dict.fromkeys(
        ["GET ", "POST ", "POST submit/upload", "POST submit/check", "GET results", "GET results/"], PUBLIC
    ),
    **dict.fromkeys(
        ["GET help/", "GET help/<slug:page>", "GET help/pictures/<slug:name>.png", "GET healthz", "GET favicon.ico"],
        PUBLIC,
    ),
    **dict.fromkeys(["GET tools", "POST tools", "GET tools/tests", "POST tools/tests"], PUBLIC),
    **dict.fromkeys(["GET signup", "POST signup", "GET login", "POST login", "POST logout"], PUBLIC),
    **dict.fromkeys(["GET account/forgot", "POST account/forgot"], PUBLIC),
    **dict.fromkeys(["GET account/reset/<uidb64>/<token>", "POST account/reset/<uidb64>/<token>"], PUBLIC),
    **{f"{verb} account{page}": USERS for verb in ("GET", "POST") for page in ("", "/email", "/password", "/delete")},
    "POST account/tokens/<int:number>/revoke": {"nothing": {"owner"}},
    **dict.fromkeys(["GET admin", "GET admin/", "GET admin/jobs"], ADMIN),
    **{
        f"{verb} admin/{page}": ADMIN
        for verb in ("GET", "POST")
        for page in ("jobs/<int:number>", "users", "users/<int:number>")
    },
    **{f"GET {JOB}{part}": READ for part in ("", "/status", "/files/<str:name>", "/figures/<slug:name>", "/gene")},
    **{f"GET {JOB}{part}": READ for part in ("/exports/<str:name>", "/names/<slug:side>", "/tables/<slug:name>")},
    f"GET {JOB}/peak": READ,
    f"POST {JOB}/selection": READ,
    f"GET {JOB}/again": CHANGE,
    **{f"POST {JOB}/{part}": CHANGE for part in ("cancel", "delete", "rename", "share", "unshare", "notify", "keep-k")},
    **{f"POST {JOB}/{part}": CHANGE for part in ("selection/cluster", "significant/cluster")},
    **{f"POST {JOB}/{part}": CHANGE for part in ("views/save", "views/delete")},
    # Claiming takes both the submitter's browser and a login, which nobody here has.
    f"POST {JOB}/claim": CHANGE | {"guest's job": set()},
    f"POST {API_JOB}/claim": CHANGE | {"guest's job": set()},
    **{
        f"GET tools/results/<str:scoring_id>{part}": SCORING
        for part in ("", "/measures.json", "/figures/<slug:name>", "/exports/<str:name>")
    },
    "GET api/v1/tools/results/<id>": SCORING,
    **dict.fromkeys(["GET api/v1/docs", "GET api/v1/openapi.json", "GET api/v1/collections"], PUBLIC),
    **dict.fromkeys(["POST api/v1/jobs", "POST api/v1/tools/score", "POST api/v1/tools/tests/<name>"], PUBLIC),
    "GET api/v1/": {"nothing": set()},
    "GET api/v1/jobs": USERS,
    **{f"GET {API_JOB}{part}": READ for part in ("", "/files/<name>", "/exports/<name>")},
    **{f"POST {API_JOB}/{part}": CHANGE for part in ("cancel", "rename", "link")},
    **{f"DELETE {API_JOB}{part}": CHANGE for part in ("", "/link")},
}
# What the last part of an address is, by the part before it.
NAMES = {"files": "normalized.tsv", "figures": "pca", "exports": "pca.svg", "names": "genes", "tables": "comparison"}
NAMES |= {"help": "methods", "pictures": "heatmap", "tests": "z"}
SCORING_NAMES = {"figures": "fit", "exports": "fit.svg"}
SAME_FOR_ANY_METHOD = {"favicon.ico", "api/v1/docs", "api/v1/openapi.json", "account/reset/<uidb64>/<token>"}
JOB_NAME = "Unpublished knockout"


def routes(patterns=None, start=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, start + str(pattern.pattern))
        else:
            yield start + str(pattern.pattern)


@dataclass
class World:
    ids: dict
    link: str
    numbers: dict
    clients: dict = field(default_factory=dict)
    tokens: dict = field(default_factory=dict)

    def address(self, route, subject, who):
        known = self.link if (who, subject) == ("link holder", "user's job") else self.ids.get(subject, "")
        route = re.sub(r"<(str:)?(job_|scoring_)?id>", new_job_id() if who == "stranger" else known, route)
        names = NAMES | self.numbers | (SCORING_NAMES if subject == "scoring" else {})
        return "/" + re.sub(r"(\w+)/<[^>]+>", lambda it: f"{it[1]}/{names.get(it[1], 'x')}", route).replace(
            "<token>", "x"
        )

    def ask(self, who, verb, address):
        """Whatever the request changes is undone."""
        client, cookies = Client(), self.clients[who].cookies
        client.cookies.load({name: cookie.value for name, cookie in cookies.items()})
        headers = {"Authorization": f"Bearer {self.tokens[who]}"} if who in self.tokens else {}
        data = {"name": "x", "key": "x"} if verb == "POST" else {"id": "g1"} if address.endswith("/gene") else None
        with transaction.atomic():
            answer = getattr(client, verb.lower())(address, data, headers=headers)
            transaction.set_rollback(True)
        return answer


@pytest.fixture
def world(child, owner, other_user, monkeypatch):
    guests, users = compared_job(), compared_job(Visitor(owner))
    run_next(child), run_next(child)
    key = new_job_key()
    Job.objects.filter(pk=guests.pk).update(key_digest=digest(key))
    Job.objects.update(name=JOB_NAME)
    lend_for_quick_tasks(child, monkeypatch)
    scoring = scorings.store(
        upload(b"a,p\n1.5,1.1\n2.2,2.5\n3.1,2.9\n4.4,4.8\n"), {"actual": "a", "predicted": "p"}, GUEST
    )
    tasks.make_measures(digest(scoring))
    # Files have no rollback.
    monkeypatch.setattr(submissions, "delete", lambda job: None)
    people = {"owner": owner, "other user": other_user, "admin": User.objects.create_superuser("admin")}
    tokens = {who: ApiToken.objects.create(user=user, digest=digest(f"token-{user}")) for who, user in people.items()}
    world = World(
        {"guest's job": guests.public_id, "user's job": users.public_id, "scoring": scoring},
        owning.share(users),
        {"tokens": tokens["owner"].pk, "jobs": users.pk, "users": owner.pk},
        {who: Client() for who in EVERYONE},
        {who: f"token-{user}" for who, user in people.items()} | {"submitter": key},
    )
    for who, user in people.items():
        world.clients[who].force_login(user)
    session = world.clients["submitter"].session
    session[BROWSER_KEY] = GUEST.browser
    session.save()
    return world


def got_through(answer):
    assert answer.status_code < 500
    return answer.status_code not in (401, 403, 404) and not answer.get("Location", "").startswith("/login")


def test_every_route_has_a_rule():
    assert set(routes()) == {call.partition(" ")[2] for call in RULES}


def test_each_visitor_gets_only_the_intended_access(world):
    found, intended, leaks = {}, {}, []
    for call, rule in RULES.items():
        verb, _, route = call.partition(" ")
        for subject, allowed in rule.items():
            # A job's key opens that job, and is no way to submit another.
            asking = EVERYONE - {"submitter"} if call.startswith("POST api") and rule is PUBLIC else EVERYONE
            intended[call, subject], found[call, subject] = allowed & asking, set()
            for who in asking:
                address = world.address(route, subject, who)
                answer = world.ask(who, verb, address)
                if got_through(answer):
                    found[call, subject].add(who)
                leaks += [
                    (call, who, secret) for secret in secrets_from(world, who, subject) if told(answer, secret, address)
                ]
    assert {key: who for key, who in found.items() if who != intended[key]} == {}
    assert leaks == []


def secrets_from(world, who, subject):
    if who not in ("owner", "submitter") and who not in READ.get(subject, ()):
        yield JOB_NAME
    if who != "owner":
        yield from (world.ids["user's job"], world.link)
    if who != "submitter":
        yield world.ids["guest's job"]


def told(answer, secret, address):
    return secret not in address and secret.encode() in answer.getvalue() + answer.serialize_headers()


def test_a_method_without_a_rule_does_nothing(world):
    """The visitor with the most rights on each route is turned away."""
    for route in set(routes()) - SAME_FOR_ANY_METHOD:
        subject, allowed = next(
            list(rule.items())[-1] for call, rule in RULES.items() if call.partition(" ")[2] == route
        )
        who = "owner" if "owner" in allowed else "admin"
        for verb in ("GET", "POST", "DELETE", "PATCH"):
            if f"{verb} {route}" not in RULES:
                assert world.ask(who, verb, world.address(route, subject, who)).status_code in (404, 405), (verb, route)
