from celery import Celery

app = Celery("corazon", include=["jobs.tasks", "jobs.tools.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# The current app is per thread, and both gunicorn and the worker run several.
app.set_default()
