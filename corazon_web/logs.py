import logging
import re

ID_IN_AN_ADDRESS = re.compile(r"(/results/|/api/v1/jobs/|[?&]id=)(?!\d{1,12}/)[^/?&'\"\n]+")


class IdHidingFormatter(logging.Formatter):
    """A guest's job ID opens the job, and Django and gunicorn both log the address of a failed request."""

    def format(self, record: logging.LogRecord) -> str:
        return ID_IN_AN_ADDRESS.sub(r"\1…", super().format(record))
