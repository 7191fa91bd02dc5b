import io
import zipfile

import pytest

from analytics.errors import InputError
from analytics.read.inputs import InputFile, Inputs
from analytics.read.load import read_inputs
from analytics.recipe.read import Read


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text, bytes, a path, a data frame or a list of (name, contents), with read options as keywords."""
    path = tmp_path_factory.mktemp("read") / "table.txt"

    def read(table, **options):
        if isinstance(table, list):
            files = [InputFile(name, path.with_name(str(number))) for number, (name, _) in enumerate(table)]
            for file, (_, contents) in zip(files, table, strict=True):
                file.path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
            return read_inputs(Inputs(files), Read(**options))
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


@pytest.fixture(scope="session")
def zipped():
    """The bytes of a zip archive, from each member's name and contents."""

    def zipped(members):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, contents in members.items():
                archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    return zipped
