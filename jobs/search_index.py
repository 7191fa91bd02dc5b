"""Which of a user's jobs hold each fragment of up to three letters, so that a search need not read thousands.

The index only proposes jobs, and those that are not `is_indexed` are always proposed. So it is renewed at leisure, and
whoever changes the words of an ended job only has to clear that flag. The two databases' own text indexes would each
need their own code, and cannot look up a word as short as KO.
"""

import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from itertools import batched
from operator import and_

import numpy as np
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Count, Exists, Max, QuerySet, TextField, Value
from django.db.models.functions import Concat
from numpy.typing import NDArray

from jobs.models import UNFINISHED, Fragment, Job

LONGEST_FRAGMENT = 3
# So many jobs are read in about the time of one query.
JOBS_AT_ONCE = 250
IN_EVERY_JOB = ""
ACCENTS = re.compile("[\u0300-\u036f]")
SEARCHED = ("name", "recipe_in_words", "status")
AS_INDEXED = Concat("pk", Value(" "), *SEARCHED, output_field=TextField())


def folded(text: str) -> str:
    """Without case or accents, which also evens out how macOS spells the names of files."""
    return ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())


def candidates(owner: User, words: list[str]) -> NDArray[np.intp]:
    """The numbers of the jobs that may have each folded word in their text or as their status, newest first."""
    # These first, so that a job which is indexed between the two queries is not missed by both.
    loose = list(Job.objects.filter(owner=owner, is_indexed=False).values_list("pk", flat=True))
    indexed = _indexed_with(words, owner)
    length = max(indexed.bit_length(), max(loose, default=0)) // 8 + 1
    is_candidate = np.unpackbits(np.frombuffer(indexed.to_bytes(length, "little"), np.uint8), bitorder="little")
    is_candidate[loose] = True
    return np.flatnonzero(is_candidate.view(bool))[::-1]


def _indexed_with(words: list[str], owner: User) -> int:
    """A bit for each job that has, of every word, all the fragments or that status."""
    fragments = {word: _fragments(word, [min(len(word), LONGEST_FRAGMENT)]) for word in words}
    wanted = set(map(_as_status, words)).union(*fragments.values())
    found = Fragment.objects.filter(owner=owner, text__in=wanted).values_list("text", "jobs")
    bits = defaultdict(int, {text: _unzipped(jobs) for text, jobs in found})
    in_text = {word: reduce(and_, (bits[it] for it in fragments[word])) for word in words}
    return reduce(and_, (in_text[word] | bits[_as_status(word)] for word in words))


def renew_indexes() -> None:
    """Of those with many new jobs, and of those whose index still has words that were deleted or changed."""
    ended = Job.objects.exclude(status__in=UNFINISHED)
    counts = ended.values_list("owner", "is_indexed").annotate(Count("pk"))
    now = Counter({(owner, is_indexed): count for owner, is_indexed, count in counts})
    covered = Fragment.objects.filter(text=IN_EVERY_JOB).values_list("owner", "jobs")
    then = Counter({owner: _unzipped(jobs).bit_count() for owner, jobs in covered})
    for owner in User.objects.all():
        if now[owner.pk, False] >= JOBS_AT_ONCE or now[owner.pk, True] != then[owner.pk]:
            # Another worker was quicker, or the account is gone.
            with suppress(IntegrityError):
                _renew(owner, ended.filter(owner=owner))


def _renew(owner: User, jobs: QuerySet[Job]) -> None:
    """It locks no job, since a worker may freeze at any point."""
    last_entry = Fragment.objects.filter(owner=owner).aggregate(last=Max("pk", default=0))["last"]
    rows = list(jobs.values_list("pk", "is_indexed", AS_INDEXED, *SEARCHED))
    bitmaps = _bitmaps((number, f"{name} {recipe}", status) for number, _, _, name, recipe, status in rows)
    with transaction.atomic():
        # Entries that were made meanwhile stay, and make these fail.
        Fragment.objects.filter(owner=owner, pk__lte=last_entry).delete()
        made = Fragment.objects.bulk_create(Fragment(owner=owner, text=text, jobs=it) for text, it in bitmaps.items())
    loose = {number: as_indexed for number, is_indexed, as_indexed, *_ in rows if not is_indexed}
    for batch in batched(loose, JOBS_AT_ONCE, strict=False):
        unchanged = Job.objects.alias(now=AS_INDEXED).filter(pk__in=batch, now__in=[loose[it] for it in batch])
        unchanged.filter(Exists(Fragment.objects.filter(pk=made[0].pk))).update(is_indexed=True)


def _bitmaps(jobs: Iterable[tuple[int, str, str]]) -> dict[str, bytes]:
    """By way of the words, since most recur from job to job."""
    by_word, by_fragment = defaultdict(list), defaultdict(list)
    for number, text, status in jobs:
        by_fragment[IN_EVERY_JOB].append(number)
        by_fragment[_as_status(status)].append(number)
        for word in folded(text).split():
            by_word[word].append(number)
    for word, numbers in by_word.items():
        for fragment in _fragments(word, range(1, LONGEST_FRAGMENT + 1)):
            by_fragment[fragment] += numbers
    return {fragment: _zipped(numbers) for fragment, numbers in by_fragment.items()}


def _fragments(word: str, lengths: Iterable[int]) -> set[str]:
    return {word[start : start + length] for length in lengths for start in range(len(word) - length + 1)}


def _as_status(word: str) -> str:
    """A status is only found whole. No fragment has a space."""
    return f"status {word}"


def _zipped(numbers: list[int]) -> bytes:
    has_it = np.zeros(max(numbers) + 1, bool)
    has_it[numbers] = True
    return zlib.compress(np.packbits(has_it, bitorder="little").tobytes(), level=1)


def _unzipped(stored: bytes | memoryview) -> int:
    return int.from_bytes(zlib.decompress(stored), "little")
