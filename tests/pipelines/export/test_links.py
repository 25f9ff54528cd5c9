"""`links`, seen through `export graph`."""

import gzip

import pytest
import topics

TITLES = {10: "Otter", 11: "Washington, D.C.", 12: '"Heroes"', 13: "1984", 14: "Sea otter"}
RECORDS = [{"id": number, "title": title, "text": "river"} for number, title in TITLES.items()]
RECORDS.append({"id": 20, "title": "Lutra", "redirect_to": "Otter"})
HEADER = "page_id_from\tpage_title_from\tpage_id_to\tpage_title_to\r\n"
GRAPH = ["Otter\tWashington, D.C.\t1984", '"Heroes"\tOtter']


@pytest.fixture
def store(freshet, tmp_path):
    freshet.ingest(tmp_path / "store", RECORDS)
    return tmp_path / "store"


def graph(freshet, store):
    return freshet.run("export", store, "graph", "-o", "-").stdout.splitlines()


def wikilinkgraphs(*rows):
    return "".join("\t".join(map(str, row)) + "\r\n" for row in rows)


def quoted(*rows):
    return wikilinkgraphs(*(['"{}"'.format(str(cell).replace('"', '""')) for cell in row] for row in rows))


EDGES = [(10, "Otter", 11, TITLES[11]), (10, "Otter", 13, "1984"), (12, TITLES[12], 20, "Lutra")]
LAYOUTS = {
    "titles": 'Otter\tWashington, D.C.\tAbsent\tOtter\t1984\n"Heroes"\tlutra\nAbsent\tOtter\n',
    "underscores": '# from to\nOtter Washington,_D.C. 1984\n"Heroes" Otter\n',
    "csv": '\ufeffsource,target\r\nOtter,"Washington, D.C."\r\nOtter,1984\r\n"""Heroes""",Otter\r\n',
    "target first": 'Links\nTarget,Source\n"Washington, D.C.",Otter\n1984,Otter\nOtter,"""Heroes"""\n',
    "weights": "weight;to_id;from_id;type\n14;11;10;Directed\n14;13;10;Directed\n13;10;12;Directed\n",
    "a tab in a cell": 'Otter,"Washington,\tD.C."\nOtter,1984\n"""Heroes""",Otter\n',
    "ids": "10 11\n10 13\n\n12 20\n12 99\n",
    "wikilinkgraphs": HEADER + wikilinkgraphs(*EDGES, (10, "Otter", 99, "Absent")),
    "all quoted": quoted(HEADER.split(), *EDGES),
    "no header": wikilinkgraphs(*EDGES),
    "renamed since": HEADER + wikilinkgraphs((10, "Otter", 11, "Washington DC"), *EDGES[1:]),
    "other ids": HEADER + wikilinkgraphs(*((a + 1, b, c + 1, d) for a, b, c, d in EDGES), (14, "Absent", 10, "Gone")),
    "now a redirect": HEADER + wikilinkgraphs(*EDGES, (20, "Lutra", 14, "Sea otter")),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_edges_between_stored_articles(freshet, store, tmp_path, layout):
    (tmp_path / "edges").write_bytes(gzip.compress(LAYOUTS[layout].encode()))
    assert freshet.json("links", store, tmp_path / "edges")["links"] == 3
    assert graph(freshet, store) == GRAPH


def test_by_overrules_the_guess(freshet, store):
    assert freshet.json("links", store, "-", "--by", "title", stdin=LAYOUTS["renamed since"])["links"] == 2


def test_a_bad_row_is_named_and_nothing_is_added(freshet, store):
    done = freshet.run("links", store, "-", stdin=LAYOUTS["wikilinkgraphs"] + "10\tOtter\n", status=1)
    assert ":6: expected the id and title" in done.stderr
    assert graph(freshet, store) == []


def test_a_list_of_another_wiki_gets_a_warning(freshet, store):
    assert "no edge joins" in freshet.run("links", store, "-", stdin="Lontra\tFiume\n").stderr


def test_no_store_is_made_by_mistake(freshet, tmp_path):
    freshet.run("links", tmp_path / "typo", "-", stdin="A\tB\n", status=1)
    assert not (tmp_path / "typo").exists()


def test_an_exported_graph_stands_in_for_the_links_of_a_dump(freshet, tmp_path):
    records = topics.articles(30)
    records += [{"id": 40, "text": "otter", "links_out": ["Music 1"]}, {**topics.article(2), "id": 41}]
    linked, bare = tmp_path / "linked", tmp_path / "bare"
    freshet.ingest(linked, records)
    freshet.ingest(bare, [{**record, "links_out": []} for record in records])
    lines = graph(freshet, linked)
    assert {"id:40\tMusic 1", "id:2\tSpace 7\tSpace 12"} <= set(lines)

    freshet.run("links", bare, "-", stdin="\n".join(lines))
    assert graph(freshet, bare) == lines
    freshet.run("check", bare)
    ours, theirs = (freshet.json("vector", each, "--id", 40)["vector"] for each in (bare, linked))
    assert ours == pytest.approx(theirs, abs=0.01)
    assert ours != pytest.approx(freshet.json("vector", bare, "--id", 40, "--space", "dense")["vector"], abs=0.01)


def test_articles_called_source_and_target_are_no_header(freshet, tmp_path):
    store = tmp_path / "store"
    freshet.ingest(store, [{"title": title, "text": "river"} for title in ("Otter", "Source", "Target")])
    freshet.run("links", store, "-", stdin="Otter\tSource\nTarget\tSource\nSource\tOtter\n")
    assert graph(freshet, store) == ["Otter\tSource", "Source\tOtter", "Target\tSource"]


def test_any_id_survives_an_exported_graph(freshet, tmp_path):
    ids = ["a\tb", "a%09b", "c\nd", "e f", "50%", "g%20h"]
    records = [{"id": id, "text": "river"} for id in ids] + [{"title": "Otter", "text": "river"}]
    freshet.ingest(tmp_path / "linked", [{**record, "links_out": ["Otter"]} for record in records])
    lines = graph(freshet, tmp_path / "linked")
    assert lines == [f"id:{id}\tOtter" for id in ["a%09b", "a%2509b", "c%0Ad", "e f", "50%", "g%20h"]]
    freshet.ingest(tmp_path / "bare", records)
    freshet.run("links", tmp_path / "bare", "-", stdin="\n".join(lines))
    assert graph(freshet, tmp_path / "bare") == lines
