"""Refusals of what is larger than the limits allow."""

from analytics.errors import InputError
from analytics.limits import limits
from analytics.phrases import in_bytes

WAY_OUT = "Give a part of it, or ask the administrator to raise"


def check_unpacked_size(size: int) -> None:
    most = limits().unpacked_bytes
    if size > most:
        raise InputError(
            f"The file holds more than {in_bytes(most)} once unpacked, which is the limit. "
            f"{WAY_OUT} CORAZON_MAX_UNPACKED_MB."
        )


def check_shape(rows: int, columns: int) -> None:
    """`rows` leaves out the header, and `columns` the IDs."""
    allowed = limits()
    for count, what in ((rows, "rows"), (columns, "columns")):
        if count > allowed.rows_or_columns:
            raise InputError(
                f"The table has more than {allowed.rows_or_columns:,} {what}, which is the limit. "
                f"{WAY_OUT} CORAZON_MAX_ROWS."
            )
    if rows * columns > allowed.values:
        raise InputError(
            f"The table has at least {rows:,} rows of {columns:,} columns, and the limit is "
            f"{allowed.values:,} values. {WAY_OUT} CORAZON_MAX_VALUES."
        )
