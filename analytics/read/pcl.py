"""PCL and CDT, the input and the output of Cluster and TreeView."""

from dataclasses import replace

from analytics.read.contents import TOP_ROWS, column_contents
from analytics.read.grid import Grid
from analytics.read.reading import Role

LAST_ANNOTATION_COLUMNS = ("GWEIGHT", "GORDER")
LAST_ANNOTATION_ROWS = ("AID", "EWEIGHT", "EORDER")


def with_pcl_rules(grid: Grid) -> Grid:
    """Whatever precedes the weights is annotation. A CDT file has its tree's nodes before the IDs."""
    header = [name.upper() for name in grid.header]
    has_nodes = header[0] == "GID" and (header[2:3] == ["NAME"] or "GWEIGHT" in header)
    ends = [at for at, name in enumerate(header) if name in LAST_ANNOTATION_COLUMNS]
    first_sample = max(ends, default=2 if has_nodes else 0) + 1
    if not 1 + has_nodes < first_sample < len(header):
        return grid
    titles = grid.text(0).head(TOP_ROWS)
    # AID is also a gene, but that row has a weight.
    is_title = titles.is_in(LAST_ANNOTATION_ROWS) & (
        (titles != "AID") | grid.text(first_sample - 1).head(TOP_ROWS).is_null()
    )
    top = max(is_title.arg_true(), default=-1) + 1
    annotation = {
        titles[row] or "": [cell or None for cell in grid.row_text(row, range(len(header)))] for row in range(top)
    }
    body = grid.slice(top)
    if body.cells.is_empty():
        return body
    roles: list[Role] = [
        "annotation" if at < first_sample or content == "text" else "sample"
        for at, content in enumerate(column_contents(body))
    ]
    roles[has_nodes] = "id"
    return replace(body, roles=roles, column_annotation=annotation)
