import gzip

import pytest

from tests.analytics.read.examples import PLAIN, ROWS, TENX, htseq, rsem, salmon, tar_gz, xlsx


@pytest.mark.parametrize(
    "table", [PLAIN, gzip.compress(PLAIN.encode()), xlsx({"One": ROWS})], ids=["text", "gz", "xlsx"]
)
def test_the_table_is_found_among_litter(read, zipped, table):
    members = {"__MACOSX/._t": "x\t1\n", "d/.DS_Store": "\0", "README": "Our counts.\nPlease cite us.\n", "d/t": table}
    assert read(zipped(members)).table.values.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("packing", ["zip", "tar.gz"])
def test_samples_are_named_by_their_folders_and_side_files_are_left_out(read, zipped, packing):
    side = {"cmd_info.json": '{"a": 1}', "aux_info/ambig_info.tsv": "UniqueCount\tAmbigCount\n1\t2\n"}
    members = {
        f"{at}/{name}": text for at in ("S10", "S2") for name, text in {**side, "quant.sf": salmon(1, 2)}.items()
    }
    reading = read(zipped(members) if packing == "zip" else tar_gz(members))
    assert reading.table.sample_ids.to_list() == ["S2", "S10"]
    assert any("cmd_info.json" in note for note in reading.notes)


def test_genes_are_preferred_to_transcripts(read, zipped):
    members = {"a.genes.results": rsem(1, 2), "a.isoforms.results": rsem(7, 8, "transcript_id\tgene_id")}
    assert read(zipped(members)).table.values.tolist() == [[1], [2]]


def test_each_sample_may_have_an_archive_of_its_own(read, zipped):
    files = [(f"{name}.zip", zipped({"quant.sf": salmon(1, 2)})) for name in "ab"]
    assert read(files).table.sample_ids.to_list() == ["a", "b"]


def test_a_10x_folder_may_be_zipped(read, zipped):
    assert read(zipped(TENX)).cells


def test_a_member_name_never_becomes_a_path(read, zipped, tmp_path):
    members = {f"{tmp_path}/a.txt": htseq(1, 2), f"../..{tmp_path}/b.txt": htseq(3, 4)}
    assert sorted(read(zipped(members)).table.sample_ids) == ["a", "b"]
    assert not list(tmp_path.iterdir())


def test_a_bomb_is_refused(refusal, zipped, monkeypatch):
    monkeypatch.setenv("CORAZON_MAX_UNPACKED_MB", "1")
    rows = "g\t1\n" * 150_000
    packed = gzip.compress(rows.encode())
    for bomb in (zipped({"a": rows, "b": rows}), zipped({"a": packed, "b": packed}), tar_gz({"a": rows * 2})):
        assert "CORAZON_MAX_UNPACKED_MB" in refusal(bomb)


def test_an_archive_without_a_sound_table_is_refused(refusal, zipped):
    assert "is empty" in refusal(zipped({}))
    assert '"inner.zip" is an archive' in refusal(zipped({"d/inner.zip": zipped({"t": PLAIN})}))
    assert 'in the folder "b"' in refusal(zipped({"a/quant.sf": salmon(1, 2), "b/quant.sf": ""}))
