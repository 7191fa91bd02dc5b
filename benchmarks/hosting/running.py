import io
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout

from tests.support.set_ups import SetUp


@contextmanager
def running(set_up: type[SetUp], *parts: str, **settings: str) -> Iterator[SetUp]:
    """A new instance. Its log is printed only if something is raised."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        yield stack.enter_context(set_up(folder, **settings)).start(*parts)
        with redirect_stdout(io.StringIO()):
            stack.close()
