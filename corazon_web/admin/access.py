from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from jobs.views.access import View


def admins_only(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied("This page is for the admin of this server.")
        return view(request, **parts)

    return login_required(checked)
