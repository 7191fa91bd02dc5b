"""Small valid files of each format."""

import io
import tarfile
import tempfile
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import xlsxwriter

PLAIN = "gene\ta\tb\nActb\t1\t2\nMyc\t3\t4\n"
ROWS = [["gene", "a", "b"], ["Actb", 1, 2], ["Myc", 3, 4]]
FRAME = pd.DataFrame({"a": [1, 3], "b": [2.0, 4.0]}, index=["Actb", "Myc"])
GCT_2 = "#1.2\n2\t2\nName\tDescription\tLength\tb\n0012\tna\t1\t2\nMyc\t7\t3\t4\n"
GCT_3 = "#1.3\n2\t2\t1\t2\nid\tentrez\ta\tb\ndose\tna\t10\t-666\ncell\tna\tA375\tPC3\nActb\t60\t1\t2\nMyc\t4609\t3\t4\n"
PCL = "YORF\tNAME\tGWEIGHT\ta\tb\nEWEIGHT\t\t\t1\t1\nActb\tactin\t1\t1\t2\nMyc\tmyc\t1\t3\t4\n"
CDT = (
    "GID\tORF\tNAME\tGWEIGHT\ta\tb\nAID\t\t\t\tARRY1X\tARRY0X\nEWEIGHT\t\t\t\t1\t1\n"
    "GENE1X\tActb\tactin\t1\t1\t2\nGENE0X\tMyc\tmyc\t1\t3\t4\n"
)
GEO = (
    '!Series_title\t"A study"\n\n!Sample_title\t"liver"\t"brain"\n'
    '!Sample_characteristics_ch1\t"sex: F"\t"age: 3"\n!Sample_characteristics_ch1\t"age: 5"\t""\n'
    '!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n"Actb"\t1\t2\n"Myc"\t3\t4\n!series_matrix_table_end\n'
)
DISTANCES = ",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n"
MEASUREMENTS = "length,total,species\n5.1,3.5,setosa\n4.9,3.0,setosa\n6.3,3.3,virginica\n"
BARCODES = ["AAACCCAAGGAGAGTA-1", "AAACGCTTCAGCCCAG-1", "AAAGAACAGACGACTG-1"]
TENX = {
    "matrix.mtx": "%%MatrixMarket matrix coordinate integer general\n%\n2 3 4\n1 1 1\n2 1 3\n1 3 2\n2 3 4\n",
    "features.tsv": "E1\tActb\tGene Expression\nE2\tMyc\tGene Expression\n",
    "barcodes.tsv": "\n".join(BARCODES) + "\n",
}
FEATURES = {"features/id": [b"E1", b"E2"], "features/name": [b"Actb", b"Myc"], "features/feature_type": [b"G", b"G"]}


def salmon(first, second, length=100):
    return f"Name\tLength\tEffectiveLength\tTPM\tNumReads\nActb\t900\t{length}\t9\t{first}\nMyc\t800\t50\t9\t{second}\n"


def kallisto(first, second):
    return f"target_id\tlength\teff_length\test_counts\ttpm\nActb\t900\t100\t{first}\t9\nMyc\t800\t50\t{second}\t9\n"


def rsem(first, second, ids="gene_id\ttranscript_id(s)"):
    header = f"{ids}\tlength\teffective_length\texpected_count\tTPM\tFPKM\n"
    return f"{header}Actb\tt1,t2\t900\t100\t{first}\t9\t8\nMyc\tt3\t800\t50\t{second}\t9\t8\n"


def featurecounts(first, second):
    header = "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tAligned.bam\n"
    return f"{header}Actb\t1;1\t1;50\t9;99\t+;+\t100\t{first}\nMyc\t2\t5\t54\t-\t50\t{second}\n"


def htseq(first, second):
    return f"Actb\t{first}\nMyc\t{second}\n__no_feature\t99\n__ambiguous\t5\n"


def star(first, second, forward=0):
    totals = "N_unmapped\t7\t7\t7\nN_multimapping\t8\t8\t8\nN_noFeature\t1\t900\t2\nN_ambiguous\t3\t0\t1\n"
    return f"{totals}Actb\t{first + forward + 1}\t{forward}\t{first}\nMyc\t{second}\t0\t{second}\n"


def two_columns(first, second):
    return f"gene,count\nActb,{first}\nMyc,{second}\n"


def xlsx(sheets):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return saved.getvalue()


def ods_members(rows):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="One">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }


def tar_gz(members):
    saved = io.BytesIO()
    with tarfile.open(fileobj=saved, mode="w:gz") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return saved.getvalue()


def feather(frame=FRAME):
    frame.to_feather(saved := io.BytesIO())
    return saved.getvalue()


def annotated(values, names=None):
    cells, genes = values.shape
    return anndata.AnnData(
        values,
        obs=pd.DataFrame(index=names or [f"s{at}" for at in range(cells)]),
        var=pd.DataFrame(index=[f"g{at}" for at in range(genes)]),
    )


def h5ad(data, change=lambda root: None):
    with tempfile.TemporaryDirectory() as folder:
        data.write_h5ad(path := Path(folder) / "data.h5ad")
        with h5py.File(path, "r+") as root:
            change(root)
        return path.read_bytes()


def hdf5(datasets):
    with h5py.File(saved := io.BytesIO(), "w") as root:
        root.update({path: np.array(cells) for path, cells in datasets.items()})
    return saved.getvalue()


def cell_ranger(genes):
    parts = {"data": [1, 3, 2, 4], "indices": [0, 1, 0, 1], "indptr": [0, 2, 2, 4], "barcodes": np.array(BARCODES, "S")}
    return hdf5({f"matrix/{name}": cells for name, cells in (parts | genes).items()})
