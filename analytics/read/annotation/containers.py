"""Gets at a sheet that came in an archive or a workbook."""

from collections.abc import Iterator
from contextlib import contextmanager

from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read.archive import unpacking
from analytics.read.delimited.text import Text, decoded
from analytics.read.inputs import Input, InputFile
from analytics.read.workbook.text import read_worksheet
from analytics.recipe.read import Read


@contextmanager
def unpacked(source: Input) -> Iterator[Input]:
    """The one file in an archive, or else the source itself."""
    with unpacking() as unpacker:
        if not isinstance(source, InputFile):
            yield source
            return
        files = unpacker.contents(source)
        if len(files) > 1:
            names = listed([file.base_name for file in files])
            raise InputError(f"It holds {counted(len(files), 'file')}: {names}. Give only the one that is meant.")
        yield files[0]


def worksheet_text(file: InputFile, notes: list[str]) -> Text:
    """As text rather than as a Grid, in which 007 would have become 7 and the header been chosen already."""
    sheet = read_worksheet(file, Read(), of_values=False)
    if len(sheet.all_names) > 1:
        notes.append(f"Of {quoted(file.base_name)}, only the worksheet {quoted(sheet.name)} is read.")
    return decoded(sheet.text)
