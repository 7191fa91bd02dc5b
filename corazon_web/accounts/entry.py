"""Signing up, logging in and logging out."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout, user_logged_in
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from corazon_web.accounts.forms import SignUpForm
from jobs import rates
from jobs.visitors import BROWSER_KEY, Visitor, network_of

BACKEND = "django.contrib.auth.backends.ModelBackend"
# By address, with room for a class. Guessing at one name is stopped much sooner, by django-axes.
SIGN_UPS_PER_HOUR, WRONG_PASSWORDS_PER_HOUR = 100, 300


@receiver(user_logged_in)
def keep_session(request: HttpRequest, **_: Any) -> None:
    """A login takes over the session, which is a short one if it began as a look at the form."""
    request.session.set_expiry(None)


@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.ALLOWS_SIGN_UP:
        raise PermissionDenied("Signing up is turned off here. Ask the admin of this server for an account.")
    form = SignUpForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/signup.html", {"form": form})
    rates.spend("new accounts", network_of(request), SIGN_UPS_PER_HOUR, "one address")
    try:
        user = form.save()
    except IntegrityError:
        # Hashing the password takes long enough for a double click's first request to get there.
        messages.error(request, "An account of that name was made just now. If that was you, log in.")
        return redirect("login")
    login(request, user, backend=BACKEND)
    messages.success(request, "Your account is ready. The jobs that you submit now are private to you.")
    if url_has_allowed_host_and_scheme(came_from := request.GET.get("next", ""), None):
        return HttpResponseRedirect(came_from)
    return redirect("results" if Visitor.of(request).guest_jobs().exists() else "submit")


class LogIn(LoginView):
    template_name = "accounts/login.html"

    def post(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        rates.require_rate("wrong passwords", network_of(request), WRONG_PASSWORDS_PER_HOUR, "one address")
        return super().post(request, *args, **options)

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        rates.count("wrong passwords", network_of(self.request))
        return super().form_invalid(form)


@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    end_session(request)
    messages.success(request, "You are logged out.")
    return redirect("submit")


def end_session(request: HttpRequest) -> None:
    browser = request.session.get(BROWSER_KEY)
    logout(request)
    if browser:
        # The jobs submitted here as a guest belong to the browser, not to the account.
        request.session[BROWSER_KEY] = browser
