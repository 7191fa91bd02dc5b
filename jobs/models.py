import uuid
from functools import cached_property
from pathlib import Path

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone

from analytics.read.inputs import InputFile
from analytics.recipe.model import FORMAT_VERSION
from jobs.secrets import ID_LENGTH, new_job_id


class Owned(models.Model):
    """A user's, or else a guest's. `browser` names the guest's browser, and is empty for a guest of the API.

    `network` is a keyed digest of the guest's address, by which quotas hold for someone who clears their cookies.
    """

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    browser = models.CharField(max_length=32, blank=True, db_index=True)
    network = models.CharField(max_length=32, blank=True, db_index=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class Dataset(Owned):
    """Files that were uploaded together. They never change, and go with the last job that uses them."""

    key = models.UUIDField(default=uuid.uuid4, unique=True)
    file_names = models.JSONField()
    size = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["owner", "size"], name="uploads_by_owner")]

    def __str__(self) -> str:
        first, more = self.file_names[0], len(self.file_names) - 1
        return f"{first} and {more} more" if more else first

    @property
    def folder(self) -> Path:
        return settings.DATA_DIR / "datasets" / self.key.hex

    @property
    def cache(self) -> Path:
        """Previews and parsed copies, which can be made again."""
        return self.folder / "cache"

    @property
    def files(self) -> list[InputFile]:
        return [InputFile(name, self.folder / str(number)) for number, name in enumerate(self.file_names)]


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DOWNLOAD = "download"
    ERROR = "error"
    CANCELLED = "cancelled"


# What an upload can be to a job: the name of its field, and its name in a sentence.
ROLES = {
    "table": "table",
    "samples": "sample sheet",
    "gene_info": "gene information",
    "gene_sets": "gene-set file",
    "to_label": "table to label",
}
UNFINISHED = (Status.QUEUED, Status.RUNNING)


class Job(Owned):
    """Only `jobs.states` changes a job's status. Logs, paths and messages name a job by its number, never its ID."""

    public_id = models.CharField(max_length=ID_LENGTH, unique=True, default=new_job_id)
    # A second ID, which lets anyone read a user's job until it is revoked.
    link_id = models.CharField(max_length=ID_LENGTH, unique=True, null=True, blank=True)
    key_digest = models.CharField(max_length=64, blank=True)
    name = models.CharField(max_length=200)
    table = models.ForeignKey(Dataset, on_delete=models.PROTECT, related_name="+")
    samples = models.ForeignKey(Dataset, null=True, on_delete=models.PROTECT, related_name="+")
    gene_info = models.ForeignKey(Dataset, null=True, on_delete=models.PROTECT, related_name="+")
    gene_sets = models.ForeignKey(Dataset, null=True, on_delete=models.PROTECT, related_name="+")
    to_label = models.ForeignKey(Dataset, null=True, on_delete=models.PROTECT, related_name="+")
    # The job whose tree this one only cuts again.
    tree_from = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="+")
    recipe = models.JSONField()
    recipe_version = models.PositiveSmallIntegerField(default=FORMAT_VERSION)
    recipe_in_words = models.TextField()

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    # Waiting jobs run by rising turn. A submitter's next job gets the next turn, so that submitters alternate.
    submitter = models.CharField(max_length=64)
    turn = models.BigIntegerField(default=0)
    attempt = models.PositiveIntegerField(default=0)
    interruptions = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    worker = models.CharField(max_length=300, blank=True)
    started = models.DateTimeField(null=True)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)

    finished = models.DateTimeField(null=True)
    expires = models.DateTimeField(null=True, db_index=True)
    message = models.TextField(blank=True)
    # Set when the failure is ours. It is for admins, and is never shown to the submitter.
    traceback = models.TextField(blank=True)
    # The size of each result file, by its name.
    files = models.JSONField(default=dict)
    # Of the whole result folder, in bytes.
    size = models.BigIntegerField(default=0)
    # Set while the owner is waiting for an e-mail about the job's end.
    notify = models.BooleanField(default=False)
    # Whether its owner's `Fragment`s hold its name, recipe and status as they are now.
    is_indexed = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["status", "turn", "id"]),
            models.Index(fields=["status", "-id"]),
            models.Index(fields=["owner", "-id"]),
            models.Index(fields=["browser", "-id"], name="jobs_by_browser"),
            models.Index(fields=["owner", "size"], name="storage_by_owner"),
            models.Index(fields=["id"], condition=models.Q(notify=True), name="jobs_to_notify"),
            models.Index(fields=["owner", "id"], condition=models.Q(is_indexed=False), name="jobs_not_indexed"),
        ]

    def __str__(self) -> str:
        return f"Job {self.pk}"

    @cached_property
    def address_id(self) -> str:
        """The ID for the addresses on its page. A job that was opened by its link keeps to the link's."""
        return self.public_id

    @property
    def is_unfinished(self) -> bool:
        return self.status in UNFINISHED

    @property
    def datasets(self) -> dict[str, Dataset]:
        return {role: dataset for role in ROLES if (dataset := getattr(self, role))}

    @property
    def upload_size(self) -> int:
        return sum(dataset.size for dataset in self.datasets.values())

    @property
    def attempts_folder(self) -> Path:
        return settings.DATA_DIR / "results" / str(self.pk)

    @property
    def folder(self) -> Path:
        """Where this attempt writes. It is the result, and never changes again, once the status is Download."""
        return self.attempts_folder / str(self.attempt)


class Fragment(models.Model):
    """An entry of `jobs.search_index`. `jobs` is compressed bits, set at the numbers of the jobs that hold `text`."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+", db_index=False)
    text = models.TextField()
    jobs = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "text"], name="one_entry_per_fragment")]

    def __str__(self) -> str:
        return f"Fragment {self.pk}"


class Usage(models.Model):
    """How many jobs a user has, or all guests together, and the bytes of their uploads and results."""

    owner = models.OneToOneField(settings.AUTH_USER_MODEL, null=True, on_delete=models.CASCADE)
    jobs = models.BigIntegerField(default=0)
    size = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(Coalesce("owner", 0), name="one_usage_for_guests")]

    def __str__(self) -> str:
        return f"Usage {self.pk}"


class SavedView(models.Model):
    """`state` is the part of the result page's address after the #."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="saved_views")
    name = models.CharField(max_length=200)
    state = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "name"], name="one_view_per_name")]

    def __str__(self) -> str:
        return self.name


class ApiToken(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Worker(models.Model):
    """What a running worker says of itself, for the admin and for its health check."""

    name = models.CharField(max_length=300, unique=True)
    slots = models.PositiveSmallIntegerField()
    started = models.DateTimeField(default=timezone.now)
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Act(models.Model):
    """One thing that somebody did, kept for an hour to be counted by `jobs.rates`."""

    key = models.CharField(max_length=32)
    at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["key", "at"])]

    def __str__(self) -> str:
        return self.key


class Installation(models.Model):
    """The one row, whose key is also in the data folder. It shows that the two belong together."""

    key = models.UUIDField(default=uuid.uuid4)

    def __str__(self) -> str:
        return self.key.hex
