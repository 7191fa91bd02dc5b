from django.urls import path

from corazon_web.accounts import account, entry, passwords

urlpatterns = [
    path("signup", entry.sign_up, name="signup"),
    path("login", entry.LogIn.as_view(), name="login"),
    path("logout", entry.log_out, name="logout"),
    path("account", account.account, name="account"),
    path("account/tokens/<int:number>/revoke", account.revoke_token, name="revoke-token"),
    path("account/email", account.change_email, name="account-email"),
    path("account/delete", account.delete_own_account, name="account-delete"),
    path("account/password", passwords.ChangePassword.as_view(), name="account-password"),
    path("account/forgot", passwords.forgot_password, name="forgot-password"),
    path("account/reset/<uidb64>/<token>", passwords.ChoosePassword.as_view(), name="choose-password"),
]
