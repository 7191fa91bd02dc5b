"""GenePattern's and GSEA's CLS files, which give each sample's class by its position."""

import re
from collections import Counter

import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read.annotation.columns import opening_text, whole_text
from analytics.read.cells import Sort, sort_of
from analytics.read.inputs import InputFile
from analytics.read.reading import Column, Reading
from analytics.read.vocabulary import LENGTH, describes_genes

OPENING = re.compile(r"\s*[0-9]{1,9}[ \t]+[0-9]{1,9}[ \t]+1[ \t]*[\r\n]\s*#")


def is_cls(file: InputFile) -> bool:
    return OPENING.match(opening_text(file)) is not None


def classes_from_cls(file: InputFile, reading: Reading, notes: list[str]) -> pl.Series:
    sizes, heading, *rest = (line for _, line in whole_text(file).numbered_lines() if line.strip())
    names, labels = _words(heading.strip().lstrip("#")), [label for line in rest for label in _words(line)]
    if len(labels) != int(sizes.split()[0]):
        raise InputError(
            f"Its first line announces {counted(int(sizes.split()[0]), 'sample')}, but it has "
            f"{counted(len(labels), 'label')}. Correct one or the other."
        )
    name_of = _names_of_labels(labels, names, notes)
    classes = [name_of[label] for label, kept in zip(labels, _kept(reading, len(labels)), strict=True) if kept]
    tally = ", ".join(f"{size:,} {quoted(name)}" for name, size in Counter(classes).most_common(5))
    notes.append(f'The CLS file gives the column "class", joined to the samples by position: {tally}.')
    return pl.Series("class", classes, dtype=pl.String)


def _words(line: str) -> list[str]:
    """Between tabs, a class's name may have spaces."""
    cells = [cell.strip() for cell in line.strip().split("\t") if cell.strip()]
    return cells if len(cells) > 1 else line.split()


def _names_of_labels(labels: list[str], names: list[str], notes: list[str]) -> dict[str, str]:
    used = list(dict.fromkeys(labels))
    spelled = {name.casefold(): name for name in names}
    if all(label.casefold() in spelled for label in used):
        return {label: label if label in names else spelled[label.casefold()] for label in used}
    for first in (0, 1):
        numbered = {str(number): name for number, name in enumerate(names, start=first)}
        if set(used) <= set(numbered):
            # GenePattern goes by the number and GSEA by the order of appearance, so the file may mean either.
            if used != list(numbered)[: len(used)]:
                notes.append(
                    f"In the CLS file, label {used[0]} is read as {quoted(numbered[used[0]])}, by its number; if the "
                    "first label means the first class, write the classes' names as the labels."
                )
            return numbered
    if len(used) != len(names) or any(label.casefold() in spelled for label in used):
        raise InputError(
            f"Its labels {listed(used)} do not fit its classes ({listed(names) or 'none'}). Label each sample with "
            "the name of its class, or with that class's number from 0."
        )
    notes.append(f"In the CLS file, the labels {listed(used)} are read as {listed(names)}, in that order.")
    return dict(zip(used, names, strict=True))


def _kept(reading: Reading, labels: int) -> list[bool]:
    """For each label, whether its sample is still in the table."""
    samples = len(reading.table.sample_ids)
    if labels == samples:
        return [True] * samples
    kept = [column.role == "sample" for column in reading.columns if column.role == "sample" or _was_a_sample(column)]
    if reading.options.orientation != "genes_in_columns" and (len(kept), sum(kept)) == (labels, samples):
        return kept
    raise InputError(
        f"It has {counted(labels, 'label')}, but the table has {counted(samples, 'sample')}, and a CLS file is joined "
        "by position. Give one label for each sample, or a sheet with the samples' names."
    )


def _was_a_sample(column: Column) -> bool:
    has_numbers = not column.first_cells or any(sort_of(cell) != Sort.WORD for cell in column.first_cells)
    return column.role == "ignored" and has_numbers and not (describes_genes(column.name) or column.name in LENGTH)
