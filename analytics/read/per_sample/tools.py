"""The columns that each counting tool writes."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from analytics.read.vocabulary import key


@dataclass(frozen=True)
class Tool:
    name: str
    # The columns by which its header is known. The first holds the IDs.
    signature: tuple[str, ...]
    # Empty where the columns of counts are named after the samples.
    counts: tuple[str, ...]
    length: str | None = None
    annotation: tuple[str, ...] = ()

    def respelled(self, header: list[str]) -> list[str]:
        """With the tool's own spelling of its columns, which may have been edited."""
        own = {key(name): name for name in (*self.signature, *self.annotation)}
        return [own.get(key(name), name) for name in header]


STRANDS = ("unstranded", "stranded_first", "stranded_second")

SALMON = Tool("salmon", ("Name", "EffectiveLength", "NumReads"), ("NumReads",), "EffectiveLength")
KALLISTO = Tool("kallisto", ("target_id", "eff_length", "est_counts"), ("est_counts",), "eff_length")
RSEM_TRANSCRIPTS = Tool(
    "RSEM (transcripts)",
    ("transcript_id", "effective_length", "expected_count"),
    ("expected_count",),
    "effective_length",
    ("gene_id",),
)
RSEM_GENES = Tool(
    "RSEM",
    ("gene_id", "effective_length", "expected_count"),
    ("expected_count",),
    "effective_length",
    ("transcript_id(s)",),
)
FEATURECOUNTS = Tool("featureCounts", ("Geneid", "Chr", "Start", "End", "Strand", "Length"), (), "Length")
# STAR writes no header. This is the one that the Genomic Data Commons adds.
STAR = Tool("STAR", ("gene_id", *STRANDS), STRANDS, annotation=("gene_name", "gene_type"))
TOOLS = (SALMON, KALLISTO, RSEM_TRANSCRIPTS, RSEM_GENES, FEATURECOUNTS, STAR)


def tool_of_header(names: Collection[str]) -> Tool | None:
    keys = set(map(key, names))
    return next((tool for tool in TOOLS if keys.issuperset(map(key, tool.signature))), None)


def is_first_row_of_star(cells: list[str]) -> bool:
    """Unmapped reads have no strand, so the three counts agree, as those of three samples would not."""
    filled = list(filter(None, cells))
    return filled == cells[:4] and len(filled) == 4 and filled[0] == "N_unmapped" and len(set(filled[1:])) == 1


def tool_of_text(opening: bytes) -> Tool | None:
    line = next((line for line in opening.splitlines() if not line.startswith(b"#")), b"")
    cells = [cell.decode(errors="replace") for cell in re.findall(rb'[^\s,;"]+', line)]
    return STAR if is_first_row_of_star(cells) else tool_of_header(cells)
