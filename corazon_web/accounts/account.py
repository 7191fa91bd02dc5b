"""The account page, and what is changed from it."""

from typing import cast

from axes.utils import reset as forget_attempts
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from analytics.phrases import in_bytes
from corazon_web.accounts.entry import end_session
from corazon_web.accounts.forms import EmailForm, WithPassword
from jobs import submissions
from jobs.datasets import printable
from jobs.models import ApiToken, Job
from jobs.quotas import allowances
from jobs.secrets import digest, new_token
from jobs.visitors import Visitor

MOST_TOKENS = 50


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    user, token = cast(User, request.user), None
    tokens = ApiToken.objects.filter(user=user).order_by("-pk")
    if request.method == "POST" and tokens.count() >= MOST_TOKENS:
        messages.error(request, f"An account has at most {MOST_TOKENS} tokens. Revoke one first.")
    elif request.method == "POST":
        token = new_token()
        name = printable(request.POST.get("name", ""))[:100]
        ApiToken.objects.create(user=user, name=name or "Unnamed", digest=digest(token))
    stored = f"{in_bytes(allowances(Visitor(user))[0].stored())} of {in_bytes(settings.USER_STORAGE_BYTES)}"
    return render(request, "accounts/account.html", {"tokens": tokens, "new_token": token, "stored": stored})


@login_required
@require_POST
def revoke_token(request: HttpRequest, number: int) -> HttpResponse:
    get_object_or_404(ApiToken, pk=number, user=request.user).delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")


@sensitive_post_parameters()
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def change_email(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = EmailForm(user, request.POST or None, initial={"email": user.email})
    if not form.is_valid():
        return render(request, "accounts/email.html", {"form": form})
    User.objects.filter(pk=user.pk).update(email=form.cleaned_data["email"])
    messages.success(request, "Your e-mail address is saved." if form.cleaned_data["email"] else "It is removed.")
    return redirect("account")


@sensitive_post_parameters()
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete_own_account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = WithPassword(user, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/delete.html", {"form": form, "jobs": Job.objects.filter(owner=user).count()})
    delete_account(user)
    end_session(request)
    messages.success(request, "Your account was deleted, with all its jobs and files.")
    return redirect("submit")


def delete_account(user: User) -> None:
    """The user goes last, so that a deletion which breaks off can be asked for again. Scripts are stopped first."""
    ApiToken.objects.filter(user=user).delete()
    submissions.delete_all_of(user)
    forget_attempts(username=user.username)
    user.delete()
