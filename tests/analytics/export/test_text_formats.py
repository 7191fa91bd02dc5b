import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.cluster.hierarchy import cophenet, is_monotonic, linkage
from scipy.spatial.distance import squareform

import analytics
from analytics.errors import InputError
from analytics.export import gct
from analytics.export.newick import newick
from analytics.export.offers import EXPORTS, offered
from analytics.export.products import WRITERS
from tests.analytics.examples import blobs, cloud, counts, frame, run
from tests.support.exports import Exports

NAMES = ["=1+1", "007", "5'UTR", 'a"b', '"=1+1"', "coração (a, b): c;"]
TREE = {"method": "hierarchical", "k": 2}


def test_only_what_a_result_can_give_is_offered_and_made(tmp_path):
    exports = Exports(run(counts()), tmp_path)
    assert set(EXPORTS) - set(offered([file.name for file in exports.folder.iterdir()])) == {"clusters.zip", "tree.nwk"}
    assert set(WRITERS) == set(EXPORTS)
    with pytest.raises(InputError, match=r'no "tree\.nwk"'):
        exports.file("tree.nwk")


def lists_of(exports):
    with zipfile.ZipFile(exports.file("clusters.zip")) as archive:
        return {name: archive.read(name).decode().splitlines() for name in archive.namelist()}


def test_each_cluster_has_its_ids_its_known_symbols_and_a_line_of_the_gmt(tmp_path):
    table = frame(blobs((4, 2))[0], symbol=["A", "A", None, "+B", None, None]).set_axis(NAMES)
    assert lists_of(Exports(run(table, cluster=TREE), tmp_path)) == {
        "cluster_1_ids.txt": ["'=1+1", "007", "5'UTR", 'a"b'],
        "cluster_1_symbols.txt": ["A", "'+B"],
        "cluster_2_ids.txt": ['"""=1+1"""', NAMES[5]],
        "clusters.gmt": [
            "cluster_1\tCORAZON cluster 1\t'=1+1\t007\t5'UTR\ta\"b",
            f'cluster_2\tCORAZON cluster 2\t"""=1+1"""\t{NAMES[5]}',
        ],
    }


def test_the_unassigned_are_listed_but_are_no_gene_set(tmp_path):
    result = run(cloud(40, 2), cluster={"method": "meanshift", "bandwidth": 1.2, "cluster_all": False})
    lists, clusters = lists_of(Exports(result, tmp_path)), result.tables["clusters"]["cluster"]
    assert lists["unassigned_ids.txt"] == list(clusters.index[clusters == 0])
    assert len(lists["clusters.gmt"]) == clusters.max()


@pytest.mark.parametrize(("recipe", "version"), [({}, "#1.2"), ({"cluster": TREE}, "#1.3")])
def test_the_gct_reads_back_with_every_name_and_digit(tmp_path, recipe, version):
    values = cloud(6, 6)
    values[1, 5] = np.nan
    exports = Exports(run(frame(values).set_axis(NAMES).rename(columns={"s0": "=s"}), **recipe), tmp_path)
    assert exports.text("normalized.gct").startswith(version)
    again = analytics.analyse(tmp_path / "normalized.gct", {}).tables["normalized"]
    assert (list(again.index), again.columns[0]) == (NAMES, "=s")
    assert_array_equal(again, values)


def test_the_gct_carries_the_clusters_and_the_annotation_of_genes_that_were_not_analysed(tmp_path):
    table = frame(cloud(6, 4), symbol=[*"ABCDE", None])
    sheet = pd.DataFrame({"tissue": ["=a", "=a", "b", "b"]}, index=table.columns[1:])
    result = analytics.analyse(table, {"cluster": TREE, "select": {"genes": ["g0", "g1", "g2"]}}, samples=sheet)
    again = analytics.analyse(Exports(result, tmp_path).file("normalized.gct"), {})._analysis.reading.table
    assert again.genes["symbol"].to_list() == [*"ABCDE", None]
    assert again.genes["cluster"].to_list() == [*map(str, result.tables["clusters"]["cluster"]), None, None, None]
    assert again.samples["tissue"].to_list() == list(sheet["tissue"])


def test_a_table_too_large_for_a_gct_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(gct, "LARGEST_TABLE", 100)
    with pytest.raises(InputError, match=r"Download normalized\.tsv"):
        Exports(run(counts()), tmp_path).file("normalized.gct")


def path_lengths(text):
    """Between all leaves of a Newick tree, by their names, and then each branch's length."""
    open_groups, between, lengths = [[]], {}, []
    for token in re.findall(r"'(?:[^']|'')*'|:[^,)]+|[()]", text):
        if token == "(":
            open_groups.append([])
        elif token == ")":
            left, right = open_groups.pop()
            between |= {frozenset((a, b)): left[a] + right[b] for a in left for b in right}
            open_groups[-1].append(left | right)
        elif token[0] == ":":
            lengths.append(float(token[1:]))
            open_groups[-1][-1] = {name: depth + lengths[-1] for name, depth in open_groups[-1][-1].items()}
        else:
            open_groups[-1].append({token[1:-1].replace("''", "'"): 0})
    return between, lengths


def test_newick_paths_are_twice_scipys_cophenetic_distances(tmp_path):
    points = cloud(6, 3)
    between, _ = path_lengths(Exports(run(frame(points).set_axis(NAMES), cluster=TREE), tmp_path).text("tree.nwk"))
    found = [[between.get(frozenset((a, b)), 0) for b in NAMES] for a in NAMES]
    assert np.allclose(found, 2 * squareform(cophenet(linkage(points, "ward"))))


def test_a_centroid_tree_whose_heights_fall_has_no_negative_branch(tmp_path):
    points = cloud()
    assert not is_monotonic(linkage(points, "centroid"))
    _, lengths = path_lengths(Exports(run(points, cluster=TREE | {"linkage": "centroid"}), tmp_path).text("tree.nwk"))
    assert (len(lengths), min(lengths)) == (78, 0)


def test_a_tree_as_deep_as_its_200_000_leaves_is_written():
    leaves = 200_000
    merges = [(step + 1, leaves + step - 1 if step else 0, 0.0) for step in range(leaves - 1)]
    text = "".join(newick([f"g{number}" for number in range(leaves)], merges))
    assert text.count("(") == text.count(")") == text.count(",") == leaves - 1


def test_a_tree_of_one_leaf_is_its_name():
    assert "".join(newick(["a\nb"], [])) == "'a b';\n"
