import numpy as np
import pytest

from analytics.errors import InputError
from analytics.read.annotation.summing import summed_by

TRANSCRIPTS = """tx\tgene\tsymbol\ttype\tLength\ta\tb
t1\tG2\tShox\tcoding\t100\t10\t30
t2\tG1\tActb\tcoding\t500\t0\t0
t3\tG2\tShox\tintron\t400\t50\tNA
t4\t\tspike\tother\t900\t7\t7
t5\tG1\tActb\tcoding\t700\t0\t0
"""


def test_nothing_changes_unless_asked(read):
    reading = read(TRANSCRIPTS)
    assert summed_by(reading) is reading


def test_rows_are_summed_in_order_of_first_appearance_with_what_they_agree_on(read):
    reading = summed_by(read(TRANSCRIPTS, sum_by="gene"))
    assert reading.table.genes.rows() == [("G2", "Shox", None), ("G1", "Actb", "coding")]
    assert reading.table.genes.columns == ["gene", "symbol", "type"]
    assert reading.table.values.tolist() == [[60, 30], [0, 0]]
    assert list(reading.dropped) == ["t4"]
    assert any('"t4"' in note for note in reading.notes)


def test_a_genes_reads_per_base_are_the_sum_of_its_transcripts(read):
    lengths = summed_by(read(TRANSCRIPTS, sum_by="gene")).table.lengths
    np.testing.assert_allclose([90 / lengths[0], lengths[1]], [40 / 100 + 50 / 400, 600])


@pytest.mark.parametrize(
    ("options", "message"),
    [({"sum_by": "gene", "kind": "logged"}, "logged"), ({"sum_by": "locus"}, 'no annotation "locus"')],
)
def test_a_sum_that_cannot_be_made_is_refused(read, options, message):
    with pytest.raises(InputError, match=message):
        summed_by(read(TRANSCRIPTS, **options))
