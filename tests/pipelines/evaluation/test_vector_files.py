"""Reading, retrofitting and writing files of vectors."""

import gzip
import struct

import numpy as np
import pytest

ROWS = {"otter": [0.6, -0.8], "río": [0.0, 1.0], "bank": [-1.0, 0.0]}
TEXT = "otter 0.600000 -0.800000\nrío 0.000000 1.000000\nbank -1.000000 0.000000\n"


def binary(row_end):
    return b"3 2\n" + b"".join(f"{word} ".encode() + struct.pack("<2f", *row) + row_end for word, row in ROWS.items())


@pytest.fixture
def retrofit(freshet, tmp_path):
    def run(vectors, *options, lexicon="none such\n", output="-", status=0):
        (tmp_path / "vectors").write_bytes(vectors if isinstance(vectors, bytes) else vectors.encode())
        (tmp_path / "lexicon").write_text(lexicon)
        return freshet.run(
            "retrofit", tmp_path / "vectors", tmp_path / "lexicon", "-o", output, *options, status=status
        )

    return run


LAYOUTS = {
    "glove": TEXT,
    "word2vec": "3 2\n" + TEXT,
    "fasttext": "3 2\n" + TEXT.replace("\n", " \n"),
    "windows": "\ufeff3 2\r\n" + TEXT.replace("\n", "\r\n") + "\r\n",
    "tabs": TEXT.replace(" ", "\t"),
    "long and short numbers": "otter 6e-1 -.80000000000000000001\nrío 1e-60 1\nbank -1. 0\n",
    "binary": binary(b"\n"),
    "gensim's binary": binary(b""),
    "compressed": gzip.compress(binary(b""), mtime=0),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_vectors(retrofit, layout):
    assert retrofit(LAYOUTS[layout], "--format", "glove").stdout == TEXT


@pytest.mark.parametrize("label", [b"Route 66", b"Web 2.0", b"to infinity", b"New Age", b"", b" ", b"caf\xc3"])
@pytest.mark.parametrize("layout", ["glove", "word2vec", "binary"])
def test_an_odd_label_costs_no_row(retrofit, tmp_path, layout, label):
    if layout == "binary":
        vectors = b"4 2\n" + label + b" " + struct.pack("<2f", 0.8, 0.6) + binary(b"")[4:]
    else:
        vectors = (b"4 2\n" if layout == "word2vec" else b"") + label + b" 0.8 0.6\n" + TEXT.encode()
    retrofit(vectors, "--format", "glove", output=tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == (label or b" ").replace(
        b" ", b"_"
    ) + b" 0.800000 0.600000\n" + TEXT.encode()


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        ("", "no vectors"),
        ("a 1 2\nb 1\n", "vectors:2: expected a word and 2 numbers"),
        ("a 1 2\nb 1 nan\n", "vectors:2: a number is not finite"),
        (TEXT + "b 0.125 0.5 0.5\n", "vectors:4: expected a word and 2 numbers, but it ends in 3"),
        ("2 2\na 1 2 3\nb 1 2 3\n", "vectors:2: expected a word and 2 numbers, but every row has more"),
        ("río 1 2\ncafé 1 2\n".encode("latin-1"), "vectors:1: the labels are not UTF-8"),
        ("a 0,5 0,5\n", "decimal points"),
        ("4 2\n" + TEXT, "promises 4 rows, but there are 3"),
        (binary(b"")[:-3], "row 3 is cut short"),
        ("1 999999999\n", "past the limit"),
    ],
)
def test_a_damaged_file_is_refused_and_the_old_output_stays(retrofit, tmp_path, vectors, message):
    output = tmp_path / "output.txt"
    output.write_text("earlier")
    assert message in retrofit(vectors, output=output, status=1).stderr
    assert output.read_text() == "earlier"


def test_the_extension_picks_the_format(retrofit, tmp_path):
    for name in ("out.bin", "out.vec", "out.npy"):
        retrofit(TEXT, output=tmp_path / name)
    assert (tmp_path / "out.bin").read_bytes() == binary(b"\n")
    assert (tmp_path / "out.vec").read_text() == "3 2\n" + TEXT
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), list(ROWS.values()), atol=1e-6)
    assert (tmp_path / "out.labels.txt").read_text().splitlines() == list(ROWS)


def test_a_full_disk_is_reported(retrofit):
    assert "No space left" in retrofit(TEXT, output="/dev/full", status=1).stderr


@pytest.mark.parametrize(("alpha", "beta", "sweeps"), [(1, 1, 10), (0.5, 3, 2), (1, 0, 1)])
def test_the_sweeps_are_those_of_the_paper(retrofit, alpha, beta, sweeps):
    chance = np.random.default_rng(1)
    observed = chance.normal(size=(600, 150)).round(4)
    graph = {row: chance.choice(600, chance.integers(1, 6), replace=False) for row in range(0, 600, 2)}
    vectors = "".join(f"w{row} {' '.join(map(str, vector))}\n" for row, vector in enumerate(observed))
    lexicon = "".join(f"w{row} unknown {' '.join(f'w{other}' for other in graph[row])}\n" for row in graph)
    text = retrofit(vectors, "--alpha", alpha, "--beta", beta, "--sweeps", sweeps, lexicon=lexicon).stdout

    observed /= np.linalg.norm(observed, axis=1, keepdims=True)
    expected = observed.copy()
    for _ in range(sweeps):
        for row, neighbours in graph.items():
            expected[row] = (alpha * observed[row] + beta * expected[neighbours].mean(axis=0)) / (alpha + beta)
    np.testing.assert_allclose(np.loadtxt(text.splitlines(), usecols=range(1, 151)), expected, atol=2e-6)


@pytest.mark.parametrize("options", [("--alpha", -1), ("--alpha", 0, "--beta", 0), ("--sweeps", 10**9)])
def test_weights_that_make_no_sense_are_a_wrong_call(retrofit, options):
    assert options[0] in retrofit(TEXT, *options, status=2).stderr
