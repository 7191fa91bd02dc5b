import uuid
from typing import Any

import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from jobs.disk import size_of


def measure_results(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("jobs", "Job").objects.using(schema_editor.connection.alias)
    for number, attempt in jobs.filter(status="download").values_list("pk", "attempt"):
        jobs.filter(pk=number).update(size=size_of(settings.DATA_DIR / "results" / str(number) / str(attempt)))


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Act",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField(default=uuid.uuid4)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300, unique=True)),
                ("slots", models.PositiveSmallIntegerField()),
                ("started", models.DateTimeField(default=django.utils.timezone.now)),
                ("seen", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="dataset",
            name="network",
            field=models.CharField(blank=True, db_index=True, max_length=32),
        ),
        migrations.AddField(
            model_name="job",
            name="link_id",
            field=models.CharField(blank=True, max_length=24, null=True, unique=True),
        ),
        migrations.AddField(
            model_name="job",
            name="network",
            field=models.CharField(blank=True, db_index=True, max_length=32),
        ),
        migrations.AddField(
            model_name="job",
            name="notify",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="size",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="job",
            name="started",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="worker",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AlterField(
            model_name="apitoken",
            name="created",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AlterField(
            model_name="dataset",
            name="created",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AlterField(
            model_name="job",
            name="created",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["status", "-id"], name="jobs_job_status_85e786_idx"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(condition=models.Q(("notify", True)), fields=["id"], name="jobs_to_notify"),
        ),
        migrations.AddIndex(
            model_name="act",
            index=models.Index(fields=["key", "at"], name="jobs_act_key_386438_idx"),
        ),
        migrations.AddIndex(model_name="job", index=models.Index(fields=["owner", "size"], name="storage_by_owner")),
        migrations.AddIndex(model_name="job", index=models.Index(fields=["browser", "-id"], name="jobs_by_browser")),
        migrations.RunPython(measure_results, migrations.RunPython.noop),
    ]
