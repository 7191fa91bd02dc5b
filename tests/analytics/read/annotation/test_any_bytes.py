import random
from contextlib import suppress

import pytest

from analytics.errors import InputError
from analytics.read.annotation.gene_info import with_gene_info
from analytics.read.annotation.sample_sheet import with_sample_sheet

SEEDS = [
    b"sample,group,dose\nS1_x,a,1\ns2,b,2\nS3,b,2\n",
    b"Title\n\n\tlength\tsymbol\ng1\t1,200\tActb\nG2\t30\tShox\n",
    b"g1 S1\ng2 S2\n",
    b"3 2 1\n# a b\n0 1 1\n",
    b'1\ts\texon\t1\t9\t.\t+\t.\tgene_id "g1"; transcript_id "g2";\n' * 3,
]
PIECES = [
    *(bytes([byte]) for byte in b'\t\n\r ,;"#-+.0\0\xff'),
    *(text.encode() for text in ["S1", "g1", "^a$", "*", "İ", "²", "NA", "length", "sample", "9" * 30, "\ufeff"]),
]


def mutated(chance):
    data = bytearray(chance.choice(SEEDS))
    for _ in range(chance.randint(1, 6)):
        at = chance.randrange(len(data) + 1)
        data[at : at + chance.choice([0, 0, 1, 4, 15])] = chance.choice([b"", chance.randbytes(2), *PIECES])
    return bytes(data)


@pytest.mark.parametrize("join", [with_sample_sheet, with_gene_info])
def test_any_bytes_give_a_reading_or_a_refusal(read, given, join):
    reading = read("gene\tS1\tS2\tS3\ng1\t1\t2\t9\ng2\t5\t3\t1\n")
    chance = random.Random(0)
    for _ in range(400):
        with suppress(InputError):
            table = join(reading, given(mutated(chance))).table
            assert (table.genes.height, table.samples.height) == table.values.shape
