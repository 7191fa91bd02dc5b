"""What can be made on request from a finished result. The site imports this, so it loads no numerical library."""

from collections.abc import Collection

EXPORTS = {
    "report.html": "The whole result with its figures, as one page to keep, send or print",
    "results.xlsx": "Every table in one Excel workbook, with names kept as text",
    "methods.txt": "A paragraph for your paper, with versions and references",
    "clusters.zip": "A list of each cluster's members, and all of them as one GMT file",
    "normalized.gct": "The normalized table for Morpheus, Phantasus and GenePattern",
    "tree.nwk": "The tree in Newick format, for iTOL, FigTree and R's ape",
}
# The result file that an export needs, where not every result has it.
NEEDS = {"clusters.zip": "clusters.tsv", "tree.nwk": "tree.tsv"}


def offered(files: Collection[str]) -> dict[str, str]:
    """The exports that a job with these result files can have."""
    return {name: about for name, about in EXPORTS.items() if name not in NEEDS or NEEDS[name] in files}
