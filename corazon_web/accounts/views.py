from typing import cast

from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from jobs.models import ApiToken
from jobs.secrets import digest, new_token
from jobs.visitors import BROWSER_KEY


@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def sign_up(request: HttpRequest) -> HttpResponse:
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/signup.html", {"form": form})
    login(request, form.save(), backend="django.contrib.auth.backends.ModelBackend")
    messages.success(request, "Your account is ready. The jobs that you submit now are private to you.")
    return redirect("submit")


@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    browser = request.session.get(BROWSER_KEY)
    logout(request)
    if browser:
        # The jobs submitted here as a guest belong to the browser, not to the account.
        request.session[BROWSER_KEY] = browser
    messages.success(request, "You are logged out.")
    return redirect("submit")


@login_required
@require_http_methods(["GET", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    user, token = cast(User, request.user), None
    if request.method == "POST":
        token = new_token()
        name = "".join(filter(str.isprintable, request.POST.get("name", ""))).strip()[:100]
        ApiToken.objects.create(user=user, name=name or "Unnamed", digest=digest(token))
    tokens = ApiToken.objects.filter(user=user).order_by("-pk")
    return render(request, "accounts/account.html", {"tokens": tokens, "new_token": token})


@login_required
@require_POST
def revoke_token(request: HttpRequest, number: int) -> HttpResponse:
    get_object_or_404(ApiToken, pk=number, user=request.user).delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")
