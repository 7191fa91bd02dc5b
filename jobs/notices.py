"""The e-mail when a job ends. The wish is in the job's row, where it outlasts a silent mail server."""

import logging
import smtplib
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import set_script_prefix
from django.utils import timezone

from analytics.errors import InputError
from jobs import rates
from jobs.models import UNFINISHED, Job, Status

logger = logging.getLogger(__name__)

PATIENCE = timedelta(days=1)
# A wrong password that is tried again and again gets the mail account locked.
FAILURES_PER_HOUR = 4
MAILS_PER_MAILBOX = 100
FIRST_LASTING_REFUSAL = 500
ENDINGS = {Status.DOWNLOAD: "is ready", Status.ERROR: "ended with an error", Status.CANCELLED: "was cancelled"}


def require_address(user: User | None) -> None:
    if not settings.SENDS_EMAIL:
        raise InputError("This server sends no e-mail.")
    if not (user and user.email):
        raise InputError("An e-mail needs an account with an e-mail address. Add one on the Account page.")


def wish(job: Job, wanted: bool) -> None:
    """Asked of a job that has ended, it is ignored: the page that the user sees next says the same."""
    if wanted:
        require_address(job.owner)
    Job.objects.filter(pk=job.pk, status__in=UNFINISHED).update(notify=wanted)


def send_notices() -> None:
    # Django keeps the prefix by thread, and this runs in one that no request has set up.
    set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")
    for job in Job.objects.filter(notify=True).exclude(status__in=UNFINISHED).select_related("owner"):
        if rates.seconds_to_wait("failed e-mails", "", FAILURES_PER_HOUR):
            return
        if rates.seconds_to_wait("deferred e-mails", str(job.owner_id), 1):
            continue
        row = Job.objects.filter(pk=job.pk)
        # Of several workers, only the one that clears the wish sends.
        if row.filter(notify=True).update(notify=False) and not _is_settled(job):
            row.update(notify=True)


def _is_settled(job: Job) -> bool:
    """False if it is worth another try. Addresses are not verified, so the mail holds nothing that a user wrote."""
    if not (job.owner and job.owner.email and job.finished and job.finished > timezone.now() - PATIENCE):
        return True
    if rates.seconds_to_wait("e-mails", mailbox := job.owner.email.casefold(), MAILS_PER_MAILBOX):
        return True
    ending = ENDINGS[Status(job.status)]
    text = render_to_string("email/job_ended.txt", {"job": job, "ending": ending, "origin": settings.SITE_ORIGIN})
    try:
        send_mail(f"Your CORAZON job {ending}", text, None, [job.owner.email])
    except OSError as error:
        logger.warning("The e-mail about %s was not sent. Check EMAIL_URL. %s", job, type(error).__name__)
        if not isinstance(error, smtplib.SMTPRecipientsRefused):
            rates.count("failed e-mails", "")
            return False
        # Greylisting and a full mailbox pass, and are no reason to hold up other people's mail.
        rates.count("deferred e-mails", str(job.owner_id))
        return all(code >= FIRST_LASTING_REFUSAL for code, _ in error.recipients.values())
    rates.count("e-mails", mailbox)
    return True
