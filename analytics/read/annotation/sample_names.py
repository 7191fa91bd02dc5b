"""Pairs the names of samples with those in a sheet. Whatever could be paired in two ways is left unpaired."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import islice, takewhile

FILE_NAME = re.compile(r"(?i)(?:.*[/\\])?([^/\\]+)\.(?:bam|sam|cram|fastq|fq|cel|rcc|txt|tsv|tab|counts?)(?:\.gz)?")
# R puts an X before a name that starts with a digit.
R_PREFIX = re.compile(r"^X(?=\d)")
# Punctuation is dropped, except that it keeps two numbers apart: S1_1 is not S11.
BETWEEN_NUMBERS = re.compile(r"(?<=\d)[\W_]+(?=\d)")
# A plus, or a dash that joins nothing, as in CD4+ and Trp53-/-.
SIGN = re.compile(r"\+|-(?![^\W_])")


class Likeness(IntEnum):
    PREFIX = 1
    SPELLING = 2
    EXACT = 3


type Pairs = dict[str, tuple[str, Likeness]]


def paired(samples: list[str], names: list[str]) -> Pairs:
    """For each sample that has one, its name in the sheet and how alike the two are. Neither list has repeats."""
    known = set(names)
    pairs: Pairs = {sample: (sample, Likeness.EXACT) for sample in samples if sample in known}
    if len(pairs) == len(samples):
        return pairs
    respelled = list(_respellings(*_unpaired(samples, names, pairs)))
    pairs |= {sample: (name, Likeness.SPELLING) for sample, name in _one_to_one(respelled)}

    free_samples, free_names = _unpaired(samples, names, pairs)
    begun = [*_extensions(free_samples, names), *((sample, name) for name, sample in _extensions(free_names, samples))]
    # Names that were ambiguous in full stay in the running, so that nothing less alike wins over them.
    free = set(free_names)
    found = _one_to_one((sample, name) for sample, name in respelled + begun if sample not in pairs and name in free)
    # Where other names agree in full, ctrl_A and ctrl_AB are more likely two samples than one.
    sound = [(sample, name) for sample, name in found if not (pairs and _is_cut_in_a_word(sample, name))]
    return pairs | {sample: (name, Likeness.PREFIX) for sample, name in sound}


def _unpaired(samples: list[str], names: list[str], pairs: Pairs) -> tuple[list[str], list[str]]:
    taken = {name for name, _ in pairs.values()}
    return [sample for sample in samples if sample not in pairs], [name for name in names if name not in taken]


def _bare(name: str) -> str:
    file = FILE_NAME.fullmatch(name)
    return R_PREFIX.sub("", file[1] if file else name).lower()


def _key(name: str) -> str:
    return " ".join(re.sub(r"[\W_]+", "", part) for part in BETWEEN_NUMBERS.split(_bare(name)))


def _by_key(names: list[str]) -> dict[str, list[str]]:
    """Two names under one key are enough to make it ambiguous, so no more are kept."""
    found: dict[str, list[str]] = defaultdict(list)
    for name in names:
        if (key := _key(name)) and len(found[key]) < 2:
            found[key].append(name)
    return found


def _respellings(samples: list[str], names: list[str]) -> Iterator[tuple[str, str]]:
    spellings = _by_key(names)
    return ((sample, name) for sample in samples for name in spellings.get(_key(sample), []))


def _extensions(starts: list[str], wholes: list[str]) -> Iterator[tuple[str, str]]:
    """Each name that starts exactly one of `wholes`, with that one. A title such as "Mouse" starts many."""
    by_key = _by_key(wholes)
    keys = sorted(by_key)
    for start in starts:
        longer = (whole for key in _longer_keys(_key(start), keys) for whole in by_key[key])
        found = list(islice((whole for whole in longer if not _cuts_a_number(start, whole)), 2))
        if len(found) == 1:
            yield start, found[0]


def _longer_keys(start: str, keys: list[str]) -> Iterator[str]:
    following = (keys[at] for at in range(bisect_right(keys, start), len(keys)))
    return takewhile(lambda key: bool(start) and key.startswith(start), following)


def _around_the_cut(start: str, whole: str) -> str:
    """The last character of `whole` that `start` covers, and what follows it."""
    bare = _bare(whole)
    letters = [letter.start() for letter in re.finditer(r"[^\W_]", bare)]
    return bare[letters[len(_key(start).replace(" ", "")) - 1] :]


def _cuts_a_number(start: str, whole: str) -> bool:
    return re.match(r"\d[.,]?\d", _around_the_cut(start, whole)) is not None


def _is_cut_in_a_word(sample: str, name: str) -> bool:
    start, whole = sorted((sample, name), key=lambda text: len(_key(text)))
    return re.match(r"[^\W_]{2}", _around_the_cut(start, whole)) is not None


def _one_to_one(candidates: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    pairs = [(sample, name) for sample, name in candidates if not _have_other_signs(sample, name)]
    of_sample, of_name = Counter(sample for sample, _ in pairs), Counter(name for _, name in pairs)
    return [(sample, name) for sample, name in pairs if of_sample[sample] == of_name[name] == 1]


def _have_other_signs(sample: str, name: str) -> bool:
    one, other = SIGN.findall(sample), SIGN.findall(name)
    return bool(one and other and one != other)
