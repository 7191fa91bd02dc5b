from django.contrib.auth.views import LoginView
from django.urls import path

from corazon_web.accounts import views

urlpatterns = [
    path("signup", views.sign_up, name="signup"),
    path("login", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout", views.log_out, name="logout"),
    path("account", views.account, name="account"),
    path("account/tokens/<int:number>/revoke", views.revoke_token, name="revoke-token"),
]
