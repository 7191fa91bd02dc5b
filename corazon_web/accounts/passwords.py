"""Changing a password, and choosing a new one through a link from an e-mail or from the admin."""

from typing import Any

from axes.utils import reset as lift_lockout
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.http import require_http_methods

from corazon_web.accounts.entry import BACKEND
from corazon_web.accounts.forms import PasswordChangeForm
from jobs import rates
from jobs.addresses import full_address
from jobs.models import ApiToken
from jobs.visitors import network_of

RESETS_PER_HOUR, RESETS_PER_MAILBOX = 100, 5


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    form_class = PasswordChangeForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed, and other browsers are logged out. Revoke any token that is not yours."


@require_http_methods(["GET", "HEAD", "POST"])
def forgot_password(request: HttpRequest) -> HttpResponse:
    """The answer is the same whether or not an account has the address."""
    form = PasswordResetForm(request.POST or None)
    form.fields["email"].label = "E-mail address"
    if not (settings.SENDS_EMAIL and form.is_valid()):
        return render(request, "accounts/forgot.html", {"form": form})
    rates.spend("password resets", network_of(request), RESETS_PER_HOUR, "one address")
    rates.spend("password resets", form.cleaned_data["email"].casefold(), RESETS_PER_MAILBOX, "one mailbox")
    form.save(
        subject_template_name="email/reset_subject.txt",
        email_template_name="email/reset.txt",
        # Never the Host header, which the asker chooses.
        domain_override=settings.SITE_ORIGIN,
    )
    messages.success(request, "If an account has that address, a link to choose a new password is on its way.")
    return redirect("login")


class ChoosePassword(SuccessMessageMixin, PasswordResetConfirmView):  # type: ignore[type-arg]
    template_name = "accounts/choose.html"
    post_reset_login, post_reset_login_backend = True, BACKEND
    success_url = reverse_lazy("results")
    success_message = "Your new password is set, and you are logged in. Any API tokens that you had no longer work."

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        start_afresh(form.user)
        return super().form_valid(form)


def start_afresh(user: User) -> None:
    """After a reset. Whoever else had the old password may have made a token with it."""
    lift_lockout(username=user.username)
    ApiToken.objects.filter(user=user).delete()


def password_link(request: HttpRequest, user: User) -> str:
    """It works once, for three days."""
    number = urlsafe_base64_encode(str(user.pk).encode())
    return full_address(request, "choose-password", number, default_token_generator.make_token(user))
