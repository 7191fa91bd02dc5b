"""Says what a file is when it is not a table that can be read."""

import re

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.files import as_utf8

NEEDED = "A table is needed, with a row for each gene and a column for each sample, as tab- or comma-separated text."
SAVE_AS_TEXT = "Save the table as tab- or comma-separated text, and give that."
UNPACK = "Unpack it and give the table inside, as it is or packed once with gzip or zip."
COUNT_FIRST = f"Count the reads per gene first, with a tool such as featureCounts or salmon. {NEEDED}"
FROM_GEO = "Give the series matrix file, or the table of values from the series' supplementary files."
AS_THE_TABLE = f"It can only be given as the expression table. {SAVE_AS_TEXT}"

# Matched at the start of the file's bytes: what it is, and what to do.
BINARY = [
    (rb"%PDF-", "a PDF document", NEEDED),
    (rb"\x89HDF", "an HDF5 file, such as h5ad", AS_THE_TABLE),
    (rb"RD[XA][23]\n|X\n\x00\x00", "an R data file", SAVE_AS_TEXT),
    (rb"BAM\x01|CRAM[\x02-\x04]", "a file of aligned reads", COUNT_FIRST),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "an image", NEEDED),
    (
        rb"PK\x03\x04|BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|\x1f\x8b|(?s:.{257})ustar[ \x00]",
        "an archive",
        UNPACK,
    ),
]
# Matched at the start of the file's text.
TEXT = [
    (rb"(?s).*?[\x00-\x08\x0e-\x19]", "a binary file, not text", NEEDED),
    (rb"@.*\n[A-Za-z.]+\r?\n\+", "a FASTQ file of raw reads", COUNT_FIRST),
    (rb">.*\n[A-Za-z*-]+\r?(?:\n|$)", "a FASTA file of sequences", NEEDED),
    (rb"@(?:HD\tVN|SQ\tSN):", "a SAM file of aligned reads", COUNT_FIRST),
    (rb"##fileformat=VCF", "a VCF file of variants", NEEDED),
    (
        rb"(?:#.*\n)*(?:[^\t\n]+\t){3}\d+\t\d+\t[^\t\n]+\t[-+.]\t[012.]\t\w+[ =]",
        "a GTF or GFF annotation",
        f"It can be given as the gene information. {NEEDED}",
    ),
    (rb"(?i)\s*<(?:!doctype|html|\?xml|table)", "a web page or an XML file", NEEDED),
    (rb"\{\\rtf", "a rich-text document", SAVE_AS_TEXT),
    (rb'\s*(?:\[\s*)?\{\s*"', "a JSON file", NEEDED),
    (rb"version https://git-lfs", "a Git LFS pointer, not the data", "Download the file that it points to."),
    (rb"\^(?:SERIES|DATABASE|SAMPLE|PLATFORM)", "a GEO SOFT file", FROM_GEO),
    (rb"%%MatrixMarket", "a Matrix Market file", AS_THE_TABLE),
]
COMPANIONS = [
    (
        rb"\d+[ \t]+\d+[ \t]+1\s*\n#|#numeric\s*\n#",
        "a CLS file of the samples' classes",
        f"It can be given as the sample sheet. {NEEDED}",
    ),
]


def refuse_other_formats(name: str, opening: bytes) -> None:
    _refuse_a_match(name, opening, BINARY)
    _refuse_a_match(name, as_utf8(opening), TEXT)


def refuse_companions(name: str, opening: bytes) -> None:
    """Refuse, as the expression table, a file that goes with one."""
    text = as_utf8(opening)
    _refuse_a_match(name, text, COMPANIONS)
    if _lists_gene_sets(text):
        raise InputError(f"{quoted(name)} is a GMT file of gene sets. It can be given as the gene sets. {NEEDED}")


def _lists_gene_sets(text: bytes) -> bool:
    """Lines of a name, a description and any number of members, which are all symbols or all Entrez IDs."""
    rows = [line.rstrip().split(b"\t") for line in text.splitlines() if line.strip()]
    if not rows or min(map(len, rows[:-1] or rows)) < 3:
        return False
    members = [cell for row in rows for cell in row[2:]]
    widths = len(set(map(len, rows[:-1] if len(rows) > 10 else rows)))
    is_linked = all(row[1].startswith(b"http") for row in rows[:-1] or rows)
    if all(re.fullmatch(rb"[1-9]\d*", cell) for cell in members):
        return is_linked or widths > 2
    return (is_linked or widths > 1) and all(
        re.search(rb"[A-Za-z]{2}|^[A-Za-z]|[A-Z]\d+[A-Z]", cell) for cell in members[:-1]
    )


def _refuse_a_match(name: str, opening: bytes, signatures: list[tuple[bytes, str, str]]) -> None:
    for pattern, what, advice in signatures:
        if re.match(pattern, opening):
            raise InputError(f"{quoted(name)} is {what}. {advice}")
