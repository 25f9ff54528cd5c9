"""`eval` and `retrofit` against the values that NumPy, scikit-learn and SemEval's own script give for GloVe."""

import json
import subprocess

import pytest

SETS = ["men", "rg65", "ws353", "simlex999"]


def near(expected, tolerance=0.1):
    return pytest.approx(expected, abs=tolerance)


@pytest.fixture(scope="module")
def data(shared):
    return shared / "eval"


@pytest.fixture(scope="module")
def glove(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "glove.txt"
    subprocess.run(["zstd", "-dq", data / "vectors" / "glove.6B.100d.top100k.txt.zst", "-o", path], check=True)
    return path


def similarity_sets(data):
    return [data / "similarity" / f"{name}.tsv" for name in SETS]


def test_similarity_in_the_plain_and_the_distributed_forms(freshet, data, glove):
    names = ["MEN/MEN_dataset_lemma_form_full", "wordsim353/combined.csv", "wordsim353/combined.tab"]
    distributed = [data / "similarity" / "as-distributed" / name for name in [*names, "SimLex-999/SimLex-999.txt"]]
    rows = freshet.json_lines("eval", glove, *similarity_sets(data), *distributed)
    assert [row["covered_score"] for row in rows] == near([68.10, 69.07, 53.27, 29.61, 68.10, 53.27, 53.27, 29.61])
    assert [(row["covered"], row["total"]) for row in rows[:4]] == [(2999, 3000), (65, 65), (353, 353), (998, 999)]


def test_the_other_tasks(freshet, data, glove):
    files = ["analogy/questions-words.txt", "sentiment/sst2.test.tsv", "choice/wordnet-synonyms.tsv"]
    files += ["documents/lee50.pairs.tsv", "substitution/semeval2007.test.jsonl"]
    analogy, sentiment, choice, lee, substitution = freshet.json_lines("eval", glove, *(data / name for name in files))
    assert [analogy["syntactic"], analogy["semantic"]] == near([65.40, 66.08])
    assert [analogy["syntactic_covered"], analogy["semantic_covered"]] == [9077, 6199]
    assert [sentiment["dev_score"], sentiment["score"], sentiment["c"]] == near([76.38, 76.22, 1], 0.5)
    assert [choice["score"], lee["score"], lee["spearman"]] == near([85.00, 39.00, 39.27])
    assert [substitution["gap"], substitution["gap_total"], substitution["oot"]] == near([40.80, 1681, 14.84])


@pytest.mark.parametrize(
    ("lexicon", "scores", "car"),
    [
        ("ppdb-xl", [70.96, 75.04, 54.70, 43.32], [-0.01942, -0.03310, 0.03139]),
        ("wordnet-synonyms", [66.83, 72.99, 52.80, 35.63], [-0.01874, -0.03130, 0.04347]),
        ("wordnet-all", [69.16, 79.60, 52.76, 39.72], [-0.01275, -0.03365, 0.03875]),
        ("framenet", [63.63, 69.81, 49.17, 30.05], [-0.02100, -0.04066, 0.02862]),
    ],
)
def test_retrofitting(freshet, data, glove, tmp_path, lexicon, scores, car):
    output = tmp_path / "retrofitted.txt"
    freshet.run("retrofit", glove, data / "lexicons" / f"{lexicon}.txt.gz", "-o", output)
    assert [row["covered_score"] for row in freshet.json_lines("eval", output, *similarity_sets(data))] == near(scores)
    with output.open(encoding="utf-8") as lines:
        row = next(line for line in lines if line.startswith("car "))
    output.unlink()
    assert [float(number) for number in row.split()[1:4]] == near(car, 1e-5)


@pytest.mark.parametrize("key", ["semeval2007.test.jsonl", "semeval2007.test.gold"])
def test_the_scorer_of_substitutes(freshet, data, tmp_path, key):
    def measures(answers):
        row = freshet.json("eval", "--answers", answers, data / "substitution" / key)
        return [row[name] for name in ("best", "best_mode", "oot", "oot_mode")]

    assert measures(data / "substitution" / "reference-answers.tsv") == near([3.48, 5.37, 14.84, 21.38], 0.01)

    items = map(json.loads, (data / "substitution" / "semeval2007.test.jsonl").read_text().splitlines())
    gold = "".join(f"{item['lemma']}.{item['pos']} {item['id']} ::: {';'.join(item['gold'])}\n" for item in items)
    (tmp_path / "gold.oot").write_text(gold)
    assert measures(tmp_path / "gold.oot") == near([45.76, 100, 99.98, 100], 0.01)


@pytest.mark.parametrize(
    ("name", "shape"), [("word2vec.txt", "1750 10"), ("word2vec.bin", "2747 10"), ("fasttext.vec", "291 5")]
)
def test_files_that_other_programs_wrote(freshet, data, name, shape):
    text = freshet.run("retrofit", data / "vectors" / f"sample.{name}", "wordnet", "-o", "-", "--format", "text").stdout
    assert text.startswith(f"{shape}\n")
    assert text.count("\n") == int(shape.split()[0]) + 1


def test_words_that_differ_in_case_keep_their_own_rows(freshet, shared):
    cases = shared / "formats" / "cases"
    text = freshet.run("retrofit", cases / "cased-vectors.txt", cases / "cased-lexicon.txt", "-o", "-").stdout
    rows = {word: [float(number) for number in numbers] for word, *numbers in map(str.split, text.splitlines())}
    assert list(rows) == ["Turkey", "turkey", "Greece", "hen", "NATO"]
    assert [rows["Turkey"], rows["Greece"], rows["NATO"]] == [[1, 0, 0], [0.8, 0, 0.6], [0.6, 0, 0.8]]
    assert rows["turkey"] + rows["hen"] == near([0, 14 / 15, 3 / 15, 0, 13 / 15, 6 / 15], 1e-5)
