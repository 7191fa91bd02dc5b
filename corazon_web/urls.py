from django.urls import include, path
from django.views.generic import RedirectView

from corazon_web.health import healthz
from corazon_web.help import help_page, help_picture

urlpatterns = [
    path("", include("jobs.urls")),
    path("", include("jobs.tools.urls")),
    path("", include("corazon_web.accounts.urls")),
    path("", include("corazon_web.admin.urls")),
    path("help/", help_page, name="help"),
    path("help/<slug:page>", help_page, name="help"),
    path("help/pictures/<slug:name>.png", help_picture),
    path("healthz", healthz, name="healthz"),
    path("favicon.ico", RedirectView.as_view(url="static/logo.svg"), name="favicon"),
]

handler400 = "corazon_web.errors.bad_request"
handler500 = "corazon_web.errors.server_error"
