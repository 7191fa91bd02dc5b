"""Accounts, with what each stores."""

import logging

from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from corazon_web.accounts.account import delete_account
from corazon_web.accounts.forms import NewUserForm
from corazon_web.accounts.passwords import password_link
from corazon_web.admin.access import admins_only
from jobs.datasets import printable
from jobs.models import Job, Usage
from jobs.paging import Page
from jobs.quotas import allowances
from jobs.visitors import Visitor

logger = logging.getLogger(__name__)

CHANGES = {
    "disable": {"is_active": False},
    "enable": {"is_active": True},
    "promote": {"is_superuser": True},
    "demote": {"is_superuser": False},
}


@admins_only
@require_http_methods(["GET", "HEAD", "POST"])
def user_list(request: HttpRequest) -> HttpResponse:
    form = NewUserForm(request.POST or None)
    if form.is_valid():
        return _user_page(request, form.save(), with_link=True)
    find = printable(request.GET.get("find", ""))
    users = User.objects.annotate(jobs=Coalesce("usage__jobs", 0), size=Coalesce("usage__size", 0))
    page = Page.of(users.filter(username__icontains=find).order_by("-size", "username"), request.GET.get("page", ""))
    context = {"page": page, "guests": Usage.objects.filter(owner=None).first() or Usage(), "form": form, "find": find}
    return render(request, "admin/users.html", context)


@admins_only
@require_http_methods(["GET", "HEAD", "POST"])
def user_page(request: HttpRequest, number: int) -> HttpResponse:
    user, action = get_object_or_404(User, pk=number), request.POST.get("action", "")
    if action not in (*CHANGES, "delete", "link"):
        return _user_page(request, user)
    if user == request.user:
        messages.error(request, "Change your own account on the Account page.")
        return redirect("admin-user", number)
    logger.info("Admin %d chose %s for user %d.", request.user.pk, action, number)
    if action == "link":
        return _user_page(request, user, with_link=True)
    if action == "delete":
        delete_account(user)
        messages.success(request, f"{user.username} was deleted, with all their jobs and files.")
        return redirect("admin-users")
    User.objects.filter(pk=number).update(**CHANGES[action])
    return redirect("admin-user", number)


def _user_page(request: HttpRequest, user: User, *, with_link: bool = False) -> HttpResponse:
    context = {
        "person": user,
        "jobs": Job.objects.filter(owner=user).count(),
        "stored": allowances(Visitor(user))[0].stored(),
        "link": password_link(request, user) if with_link else "",
    }
    return render(request, "admin/user.html", context)
