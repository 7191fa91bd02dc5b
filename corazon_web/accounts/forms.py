from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import User

from jobs import rates
from jobs.secrets import new_token

# For forms that ask for the current password, which someone at an unattended screen could otherwise guess at.
PASSWORD_CHECKS_PER_HOUR = 20


def email_field() -> forms.EmailField:
    help_text = "Optional. It is used only for password resets, and for news of a job on request."
    return forms.EmailField(label="E-mail address", required=False, max_length=254, help_text=help_text)


class SignUpForm(auth_forms.UserCreationForm):  # type: ignore[type-arg]
    email = email_field()

    class Meta(auth_forms.UserCreationForm.Meta):
        fields = ("username", "email")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not settings.SENDS_EMAIL:
            del self.fields["email"]


class NewUserForm(SignUpForm):
    """An account that the admin makes. Its user chooses the password, through a link."""

    password1 = password2 = None  # type: ignore[assignment]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # The form stands below the list of users, which the page must not scroll past.
        del self.fields["username"].widget.attrs["autofocus"]

    def save(self, commit: bool = True) -> User:
        # Django sends no reset link to an account that has no password at all.
        return User.objects.create_user(self.cleaned_data["username"], self.cleaned_data.get("email"), new_token())


class WithPassword(forms.Form):
    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.user = user

    def clean_password(self) -> None:
        count_password_check(self.user)
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class EmailForm(WithPassword):
    """Whoever sets the address can reset the password, so it takes the password."""

    email = email_field()
    field_order = ["email", "password"]


class PasswordChangeForm(auth_forms.PasswordChangeForm):
    def clean_old_password(self) -> str:
        count_password_check(self.user)
        return super().clean_old_password()


def count_password_check(user: User) -> None:
    rates.spend("password checks", str(user.pk), PASSWORD_CHECKS_PER_HOUR, "one account")
