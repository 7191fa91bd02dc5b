import pytest

from analytics.read.annotation.gene_info import with_gene_info
from analytics.read.annotation.sample_sheet import with_sample_sheet
from analytics.read.inputs import InputFile


@pytest.fixture(scope="session")
def given(tmp_path_factory):
    """Text, bytes, a path or a data frame as an input."""
    path = tmp_path_factory.mktemp("annotation") / "extra.txt"

    def given(source):
        if isinstance(source, str | bytes):
            path.write_bytes(source.encode() if isinstance(source, str) else source)
            source = path
        return InputFile(source.name, source) if isinstance(source, type(path)) else source

    return given


@pytest.fixture(scope="session")
def join_sheet(read, given):
    """Join a sheet to a table that has these samples."""

    def join_sheet(samples, sheet, **options):
        rows = [
            ["gene", *samples],
            *([f"g{row}", *(str(row * 7 + at**2) for at in range(len(samples)))] for row in (1, 5)),
        ]
        return with_sample_sheet(read("".join("\t".join(row) + "\n" for row in rows), **options), given(sheet))

    return join_sheet


@pytest.fixture(scope="session")
def join_info(read, given):
    """Join gene information to a table that has these IDs."""

    def join_info(ids, info, **options):
        table = "gene\ta\tb\n" + "".join(f"{name}\t{row + 1}\t{3 * row}\n" for row, name in enumerate(ids))
        return with_gene_info(read(table, **options), given(info))

    return join_info
