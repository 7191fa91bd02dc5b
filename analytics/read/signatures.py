"""Says what a file is when it is not a table that can be read."""

import re

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.files import as_utf8

NEEDED = "A table is needed, with a row for each gene and a column for each sample, as tab- or comma-separated text."
SAVE_AS_TEXT = "Save the table as tab- or comma-separated text, and give that."
UNPACK = "Unpack it and give the table inside, as it is or packed with gzip."
COUNT_FIRST = f"Count the reads per gene first, with a tool such as featureCounts or salmon. {NEEDED}"
FROM_GEO = "Give the table of values from the series' supplementary files."
JOIN_FIRST = "Join the counts of all samples into one table, with a column for each sample, and give that."

# Matched at the start of the file's bytes: what it is, and what to do.
BINARY = [
    (rb"%PDF-", "a PDF document", NEEDED),
    (rb"PK\x03\x04", "a workbook or a zip archive", f"Neither is read yet. {SAVE_AS_TEXT}"),
    (rb"\xd0\xcf\x11\xe0", "an Excel or other Office file", f"These are not read yet. {SAVE_AS_TEXT}"),
    (rb"PAR1\x15|ARROW1\x00", "a Parquet or Feather file", f"These are not read yet. {SAVE_AS_TEXT}"),
    (rb"\x89HDF", "an HDF5 file, such as h5ad", f"These are not read yet. {SAVE_AS_TEXT}"),
    (rb"RD[XA][23]\n|X\n\x00\x00", "an R data file", SAVE_AS_TEXT),
    (rb"BAM\x01|CRAM[\x02-\x04]", "a file of aligned reads", COUNT_FIRST),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "an image", NEEDED),
    (
        rb"BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|\x1f\x8b|(?s:.{257})ustar[ \x00]",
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
    (rb"(?:#.*\n)*(?:[^\t\n]+\t){3}\d+\t\d+\t[^\t\n]+\t[-+.]\t[012.]\t\w+[ =]", "a GTF or GFF annotation", NEEDED),
    (rb"(?i)\s*<(?:!doctype|html|\?xml|table)", "a web page or an XML file", NEEDED),
    (rb"\{\\rtf", "a rich-text document", SAVE_AS_TEXT),
    (rb'\s*(?:\[\s*)?\{\s*"', "a JSON file", NEEDED),
    (rb"version https://git-lfs", "a Git LFS pointer, not the data", "Download the file that it points to."),
    (rb"#1\.[23]\s*\n\d+\s\d+", "a GCT file", f"These are not read yet. {NEEDED}"),
    (rb'"?(?:!Series_|\^(?:SERIES|DATABASE))', "a GEO series file", f"These are not read yet. {FROM_GEO}"),
    (rb"%%MatrixMarket", "a Matrix Market file", f"These are not read yet. {NEEDED}"),
    (rb"Name\tLength\tEffectiveLength\tTPM\tNumReads", "salmon's output for one sample", JOIN_FIRST),
    (rb"target_id\tlength\teff_length\test_counts\ttpm", "kallisto's output for one sample", JOIN_FIRST),
    (rb".*\teffective_length\texpected_count\tTPM\tFPKM", "RSEM's output for one sample", JOIN_FIRST),
    (rb"N_unmapped(\t\d+)\1\1\r?\n", "STAR's output for one sample", JOIN_FIRST),
]


def refuse_other_formats(name: str, opening: bytes) -> None:
    _refuse_a_match(name, opening, BINARY)
    _refuse_a_match(name, as_utf8(opening), TEXT)


def _refuse_a_match(name: str, opening: bytes, signatures: list[tuple[bytes, str, str]]) -> None:
    for pattern, what, advice in signatures:
        if re.match(pattern, opening):
            raise InputError(f"{quoted(name)} is {what}. {advice}")
