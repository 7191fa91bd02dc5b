"""One page of a list. Django's paginator counts every row first, which makes a long list slow."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

from django.db.models import QuerySet

ROWS_PER_PAGE = 20


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    number: int
    has_next: bool

    @classmethod
    def of(cls, rows: QuerySet[Any, Any] | Iterator[Any], typed_number: str) -> Self:
        number = max(1, int(typed_number[:9])) if typed_number.isdecimal() else 1
        start = (number - 1) * ROWS_PER_PAGE
        end = start + ROWS_PER_PAGE + 1
        found = list(islice(rows, start, end) if isinstance(rows, Iterator) else rows[start:end])
        return cls(found[:ROWS_PER_PAGE], number, len(found) > ROWS_PER_PAGE)
