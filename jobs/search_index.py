"""Which of a user's jobs hold each fragment of up to three letters, so that a search need not read thousands.

The index only proposes jobs, and those that are not `is_indexed` are always proposed. So it is renewed at leisure, and
whoever changes the words of an ended job only has to clear that flag. The databases' own text indexes differ from each
other, and PostgreSQL's is passed over for a full scan when the words are common.
"""

import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, QuerySet
from numpy.typing import NDArray

from jobs.models import UNFINISHED, Fragment, Job

SEARCHED = ("name", "recipe_in_words", "status")
LONGEST_FRAGMENT = 3
# So many jobs are read in about the time of one query.
JOBS_AT_ONCE = 250
IN_EVERY_JOB = ""
ACCENTS = re.compile("[\u0300-\u036f]")


def folded(text: str) -> str:
    """Without case or accents, which also evens out how macOS spells the names of files."""
    return ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())


def candidates(owner: User, words: list[str]) -> NDArray[np.intp]:
    """The numbers of the jobs that may hold all the folded words, newest first."""
    # These first, so that a job which is indexed between the two queries is not missed by both.
    loose = list(Job.objects.filter(owner=owner, is_indexed=False).values_list("pk", flat=True))
    wanted = {fragment for word in words for fragment in _fragments(word, [min(len(word), LONGEST_FRAGMENT)])}
    found = Fragment.objects.filter(owner=owner, text__in=wanted).values_list("jobs", flat=True)
    bits = np.bitwise_and.reduce(list(map(_unzipped, found))) if len(found) == len(wanted) else np.zeros(1, np.uint8)
    is_candidate = np.unpackbits(bits, count=max(8 * len(bits), max(loose, default=0) + 1)).view(bool)
    is_candidate[loose] = True
    return np.flatnonzero(is_candidate)[::-1]


def renew_indexes() -> None:
    """Of those with many new jobs, and of those whose index still has words that were deleted or changed."""
    ended = Job.objects.exclude(status__in=UNFINISHED)
    counts = ended.values_list("owner", "is_indexed").annotate(Count("pk"))
    now = Counter({(owner, is_indexed): count for owner, is_indexed, count in counts})
    covered = Fragment.objects.filter(text=IN_EVERY_JOB).values_list("owner", "jobs")
    then = Counter({owner: np.unpackbits(_unzipped(jobs)).sum() for owner, jobs in covered})
    for owner in User.objects.all():
        if now[owner.pk, False] >= JOBS_AT_ONCE or now[owner.pk, True] != then[owner.pk]:
            _renew(owner, ended.filter(owner=owner))


def _renew(owner: User, jobs: QuerySet[Job]) -> None:
    rows = jobs.order_by("pk").values_list("pk", "is_indexed", *SEARCHED)
    read = list(rows)
    bitmaps = _bitmaps({number: " ".join(texts) for number, _, *texts in read})
    with transaction.atomic():
        # The slow part held no lock. If a job has changed meanwhile, the next renewal does better.
        if list(rows.select_for_update(no_key=True)) != read:
            return
        Fragment.objects.filter(owner=owner).delete()
        Fragment.objects.bulk_create(Fragment(owner=owner, text=text, jobs=bits) for text, bits in bitmaps.items())
        loose = [number for number, is_indexed, *_ in read if not is_indexed]
        for start in range(0, len(loose), JOBS_AT_ONCE):
            Job.objects.filter(pk__in=loose[start : start + JOBS_AT_ONCE]).update(is_indexed=True)


def _bitmaps(texts: dict[int, str]) -> dict[str, bytes]:
    """By way of the words, since most recur from job to job."""
    by_word, by_fragment = defaultdict(list), defaultdict(list)
    for number, text in texts.items():
        by_fragment[IN_EVERY_JOB].append(number)
        for word in folded(text).split():
            by_word[word].append(number)
    for word, numbers in by_word.items():
        for fragment in _fragments(word, range(1, LONGEST_FRAGMENT + 1)):
            by_fragment[fragment] += numbers
    length = max(texts, default=0) + 1
    return {fragment: _zipped(numbers, length) for fragment, numbers in by_fragment.items()}


def _fragments(word: str, lengths: Iterable[int]) -> set[str]:
    return {word[start : start + length] for length in lengths for start in range(len(word) - length + 1)}


def _zipped(numbers: list[int], length: int) -> bytes:
    has_it = np.zeros(length, bool)
    has_it[numbers] = True
    return zlib.compress(np.packbits(has_it).tobytes(), level=1)


def _unzipped(stored: bytes | memoryview) -> NDArray[np.uint8]:
    return np.frombuffer(zlib.decompress(stored), np.uint8)
