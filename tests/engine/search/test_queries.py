"""What a query's operators and words find, and what they leave alone."""

import itertools
import string

import pytest
from apps.server.served import serving

TEXTS = {
    "snake": "The python is a snake. It is a neutral colour, and people like its debut.",
    "language": "Python is a language from Zürich, as Gödel was not.",
    "shell": "Run rm -rf to remove it, or find . -name to look. Use git commit -m at −40 degrees.",
    "party": "A party in Zurich for Ovid, with 40 guests. They commit to a name and remove a black hole.",
    "photos": "Photosynthesis needs light.",
    "camera": "A photographer with a Wi-Fi camera, two GPUs and a dishwasher.",
    "code": "Call shutil.copytree or parseXMLInvoices on www.ferryline.example from Łódź.",
    "post": "Send an e-mail.",
    "autumn": "The leaves fell on a rain coat.",
    "station": "They left, and we leave too. The GPU is hot.",
    "A* search": "It finds paths.",
    "Ovid": "A poet.",
    "Switzerland": "A country.",
}


def ids(answer):
    return [result["id"] for result in answer["results"]]


@pytest.fixture(scope="module", params=["settled", "edited"])
def search(freshet, tmp_path_factory, request):
    """The views index the parts of words at a rebuild, and a question those that have come since."""
    store = tmp_path_factory.mktemp("queries") / "store"
    records = [{"id": id, "title": id if id[0].isupper() else "", "text": text} for id, text in TEXTS.items()]
    filler = " ".join(map("".join, itertools.product("q", *[string.ascii_lowercase] * 3)))
    freshet.ingest(store, records if request.param == "settled" else [{"id": "old", "text": filler}])
    if request.param == "edited":
        freshet.ingest(store, [*records, {"id": "new", "text": filler[:20_000].replace("q", "qq")}], "--no-settle")
    return lambda text, *options: freshet.json_lines("search", store, "--queries", "-", *options, stdin=text)[0]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("zurich", ["party", "language"]),
        ("Zürich", ["language", "party"]),
        ("Godel", ["language"]),
        ("Goedel", ["language"]),
        ("lodz", ["code"]),
        ("copytree", ["code"]),
        ("invoice", ["code"]),
        ("xml", ["code"]),
        ("ferryline.example", ["code"]),
        ("wifi", ["camera"]),
        ("email", ["post"]),
        ("raincoat", ["autumn"]),
        ("dish washer", ["camera"]),
        ("leaf", ["autumn"]),
        ("GPU", ["station", "camera"]),
        ("gpus", ["camera", "station"]),
        ("art", []),
        ('"Godel"', []),
        ("PHOTO*", ["photos", "camera"]),
        ("photo* -camera", ["photos"]),
        ("gö*", ["language"]),
        ("python -snakes", ["language"]),
        ("python -sna*", ["language"]),
        ('commit -"black hole"', ["shell"]),
        ("commit -black-hole", ["shell"]),
        ("ovid -poet", ["party"]),
        ("-snake", []),
    ],
)
def test_a_query_finds_these_and_an_exact_match_first(search, text, found):
    answer = search(text)
    assert ids(answer) == found and not answer["corrections"]


def test_what_a_variant_finds_is_marked(search):
    for text, words in {"wifi": ["Wi", "Fi"], "leaf": ["leaves"], "dish washer": ["dishwasher"]}.items():
        (result,) = search(text)["results"]
        assert [result["snippet"][start:end] for start, end in result["matches"]] == words and result["matched"] == 1


@pytest.mark.parametrize("text", ["rm -rf", "git commit -m", "-40", "degrees -40", "find -name", "rm --rf"])
def test_an_option_or_a_number_that_texts_have_is_no_exclusion(search, text):
    answer = search(text)
    assert "shell" in ids(answer) and "excluded" not in answer


def test_exclusions_are_listed_unless_the_query_is_plain_or_a_page(search):
    assert search('python -snake -"black  hole" -pho*')["excluded"] == ["snake", "black  hole", "pho*"]
    for answer in (search("python -snake", "--plain"), search("python -snake" + " and so on" * 11)):
        assert ids(answer) == ["snake", "language"] and "excluded" not in answer
    assert not ids(search("photo*", "--plain"))
    assert ids(search("a* search"))[0] == "A* search"


@pytest.mark.parametrize("text", ["covid", "neural", "debit", "bike", "kython", "🦦", "👩‍🔬", "zzz*", "???"])
def test_what_is_no_typo_is_unknown_and_stays(search, text):
    answer = search(text)
    assert (ids(answer), answer["unknown"], answer["corrections"]) == ([], [text], [])


def test_a_prefix_of_most_words_finds_them_within_the_budget_of_a_request(freshet, tmp_path):
    words = ["".join(letters) for letters in itertools.product("q", *[string.ascii_lowercase] * 3, "xyz")]
    records = [{"id": n, "text": " ".join(words[n::500])} for n in range(500)]
    freshet.ingest(tmp_path / "store", records, "--no-settle")
    with serving(freshet, tmp_path / "store") as server:
        text = " ".join(f"q{letter}*" for letter in ["", *string.ascii_lowercase])
        assert len(server.client().ask("/v1/search", {"text": text, "n": 1000, "passages": 3})["results"]) == 500


def test_a_short_word_is_corrected_only_to_a_common_one(freshet, tmp_path):
    freshet.ingest(tmp_path / "store", [{"id": 1, "text": "corvid " + "river " * 500_000}], "--no-settle")
    rows = freshet.json_lines("search", tmp_path / "store", "--queries", "-", stdin="covid\nrivr")
    assert [row["corrections"] for row in rows] == [[], [{"word": "rivr", "to": "river"}]]


def test_a_first_letter_is_corrected_only_for_a_title(search):
    assert ids(search("zwitzerland")) == ["Switzerland"] and not search("zwitzerland poet")["corrections"]


@pytest.mark.parametrize(
    ("language", "text", "words", "others"),
    [
        ("de", "Die Fahrradversicherungen der Tageszeitung im Bereich.", "Versicherung Fahrrad Zeitung", "Reich"),
        ("fr", "Les élèves de l'école.", "eleve ecole", "col"),
        ("zh", "姐姐是一名大学生。", "学生", "生"),
        ("ko", "도서관에서는 책을 고양이가 읽었다.", "도서관 책 고양이를", "서"),
        ("ar", "كتب الولد بالقلم على الورقة.", "قلم القلم ورقة", "لم"),
        ("he", "הילד כתב במחברת ובעיפרון.", "עיפרון המחברת ילד", "פרון"),
    ],
)
def test_a_word_is_found_in_a_compound_and_behind_a_clitic(freshet, tmp_path, language, text, words, others):
    freshet.ingest(tmp_path / "store", [{"id": 1, "text": text}], "--language", language)
    queries = [*words.split(), *others.split()]
    answers = freshet.json_lines("search", tmp_path / "store", "--queries", "-", stdin="\n".join(queries))
    assert [row["text"] for row in answers if row["results"] and not row["corrections"]] == words.split()
