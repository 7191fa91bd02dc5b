import pytest

from analytics.errors import InputError
from analytics.read.inputs import InputFile, Inputs
from analytics.read.load import read_inputs
from analytics.recipe.read import Read


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text, bytes, a path or a data frame, with read options as keywords."""
    path = tmp_path_factory.mktemp("read") / "table.txt"

    def read(table, **options):
        if isinstance(table, str | bytes):
            path.write_bytes(table.encode() if isinstance(table, str) else table)
            table = path
        if isinstance(table, type(path)):
            table = InputFile(table.name, table)
        return read_inputs(Inputs([table]), Read(**options))

    return read


@pytest.fixture(scope="session")
def refusal(read):
    """The message with which a table is refused."""

    def refusal(table, **options):
        with pytest.raises(InputError) as refused:
            read(table, **options)
        return str(refused.value)

    return refusal
