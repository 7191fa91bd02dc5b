"""Picks the tables among an archive's files."""

import re

from analytics.phrases import counted, listed
from analytics.read.files import as_utf8, opening
from analytics.read.inputs import InputFile
from analytics.read.matrices.market import is_matrix_market
from analytics.read.per_sample.tools import RSEM_GENES, RSEM_TRANSCRIPTS, tool_of_text
from analytics.read.sniff import container_of

ROW_OF_VALUES = re.compile(rb'[\t,; ]"?[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?"?(?:[\t,;]|\s*$)')
NOT_A_TABLE = re.compile(rb"\s*[{\[<%]|(?s:.*?)\x00|\s*\"?!Platform")
# Tables in their own right, whose first lines are not rows of values.
DESCRIBED_TABLE = re.compile(rb'#1\.[23]|"?!Series_')
BOOTSTRAP = re.compile(r"bs_abundance_\d+\.tsv")


def tables_among(members: list[InputFile], notes: list[str]) -> list[InputFile]:
    """Beside the results of a known tool, all else is its logs and by-products."""
    if len(members) == 1 or any(map(is_matrix_market, members)):
        return members
    tables = _results_of_tools(members) or list(filter(_may_be_a_table, members)) or members
    # A file that is called like the others is a sample, and is refused rather than skipped if it is broken.
    names = {table.base_name for table in tables}
    if others := [member.base_name for member in members if member.base_name not in names]:
        notes.append(f"Left out {counted(len(others), 'other file')} in the archive: {listed(sorted(set(others)))}.")
    return [member for member in members if member.base_name in names]


def _results_of_tools(members: list[InputFile]) -> list[InputFile]:
    """Where a tool wrote both, its genes are taken and its transcripts are not."""
    tools = {member: tool for member in members if (tool := tool_of_text(as_utf8(opening(member))))}
    # Only their names tell kallisto's bootstrap estimates from further samples.
    tools = {member: tool for member, tool in tools.items() if not BOOTSTRAP.match(member.base_name)}
    if RSEM_GENES in tools.values():
        return [member for member, tool in tools.items() if tool != RSEM_TRANSCRIPTS]
    # Only its name tells salmon's sums by gene from its transcripts.
    of_genes = [member for member in tools if ".genes.sf" in member.base_name]
    return of_genes if 2 * len(of_genes) == len(tools) else list(tools)


def _may_be_a_table(file: InputFile) -> bool:
    text = as_utf8(opening(file))
    if container_of(file) or DESCRIBED_TABLE.match(text):
        return True
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith(b"#")]
    rows = sum(bool(ROW_OF_VALUES.search(line[-200:])) for line in lines)
    return not NOT_A_TABLE.match(text) and (not lines or 2 * rows >= len(lines))
