from typing import Any

from django.core.management import BaseCommand, CommandError

from jobs.worker import presence


class Command(BaseCommand):
    help = "Succeed if a worker on this host has just reported to the database. It is the workers' health check."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if not presence.alive_on_this_host().exists():
            raise CommandError(f"No worker on {presence.HOST} has reported lately.")
