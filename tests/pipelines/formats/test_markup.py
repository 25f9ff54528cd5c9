"""What each kind of markup in a page leaves: HTML's, Markdown's, and that of Markdown's dialects."""

import random

import pytest
import yaml

#: Each page, and its text with "/" between the lines.
HTML = {
    "script": ("<script>s.replace(/</g, '</p><b>')</script>a", "a"),
    "quoted angles": ('<img alt="a > b, see <svg>">a', "a"),
    "frameworks": ("""<p @click="a > b" [c]='d > e' @f="g = hidden" @hidden="h">a (b)="c"</p>""", 'a (b)="c"'),
    "text areas": ("<script>'<textarea>'</script><textarea><b>a <!--</textarea>b", "<b>a <!--/b"),
    "an unclosed div": ("a<div><header><div>b</header><nav><div>c</nav>d</div>e", "a/d/e"),
    "implied ends": ("<p hidden>a<section><ruby>学<rt>がく<rb>校<rt>こう</ruby></br>b<source hidden>c", "学校/bc"),
    "a wrapper": ("<div aria-hidden=true><h1>a</h1>" + "b" * 30 + "</div><p>c", "a/" + "b" * 30 + "/c"),
    "a long menu": ("<div class=sidebar><h1>a</h1>" + "<a>b</a>" * 30 + "</div><p>c", "c"),
    "open fonts": ("<table>" + "<tr><td><font>a" * 3000, "/".join("a" * 3000)),
    "deep": ("<main>" + "<font>a</i>" * 5000 + "<p hidden>b</p></main>c", "a" * 5000),
    "ruby": ("<ruby>電<rp>(<rt>でん<rp>)</ruby><ruby>車<rt>しゃ</rt></ruby>", "電車"),
    "entities": ("&check; &amp;check; &NotEqualTilde; &LT;b&GT; &no;", "✓ &check; ≂̸ <b> &no;"),
    "old entities": ("a&nbsp b&shy;c &copy 1999 it&#146;s a?b&copy=c AT&T", "a bc © 1999 it’s a?b&copy=c AT&T"),
    "Word": ("<p><![if !supportLists]>1. <![endif]>a<o:p></o:p> &lt;!b>", "1. a <!b>"),
    "a zero": ("<p>a</p>\0<p>b\fc", "a/b c"),
    "past the end": ("<html><body>a</body></html><p>b", "a/b"),
    "hidden": ("a<p hidden>b</p><i style='color: red; Display : none'>c</i><dialog>d</dialog><video>e</video>", "a"),
    "shown": ("<body hidden><embed hidden>a<p hidden=until-found>b<p style='--display:none'>c", "a/b/c"),
    "main": ("<p>a</p><main><header>b</header><nav>c</nav><aside>d</aside></main><p>e", "b/d"),
    "role": ("<div>a</div><div role=main>b<form role=search>c</form></div>", "b"),
    "no main": ("<header>a</header><article><footer>b</footer></article>c<aside>d</aside><footer>e</footer>", "b/c"),
    "names": ("<div id=sidebar>a</div><ul class='x navbar'><li>b</ul><section id=sidebar>c</section>", "c"),
    "an empty main": ("<main></main>a", "a"),
    "an unclosed header": ("<header>a<p>b", "a/b"),
    "permalinks": ("<h2><a href=#a>#</a>a<a href=x.html#a>&para;</a></h2><a href=#and>&&</a>", "a/&&"),
    "description": ("<meta name=description content='b &amp; c'><meta name=Keywords content=a>a", "a/b & c"),
}
MARKDOWN = {
    "comments": ("a %%b%% c\n\n%%\nd\n\n[[e]]\n%%\nf <!-- %% -->", "a c/f"),
    "wiki links": ("[[1. A]] [[A#B]] [[#C]] [[A#^x1|*d*]] ![[e.png|30]] ![[F]] [[g.pdf]]", "1. A A: B C d F g.pdf"),
    "in a table": ("| a | b |\n|---|---|\n| [[C\\|d]] | [[E|f]] |", "a/b/d/f"),
    "GitHub's tables": ("a\n| b | c |\n|-|:-|\n| d | e |\n\n> |f|\n> |-|", "a/b/c/d/e/f"),
    "dashes in cells": ("| a | b |\n|-|-|\n| c | d |\n| - | - |\n| e | f |", "a/b/c/d/-/-/e/f"),
    "mentions": ('A <select id="b"> c.\n\nD <script src="e"> f.\n\ng', 'A <select id="b"> c./D <script src="e"> f./g'),
    "no tab": ("=== A ===\n\n    *b*", "=== A ===/*b*"),
    "includes": ('{% include note.html content="a" %} {{< b text="c" >}}', "a/c"),
    "cards": ("-   :material-tab: a\n\n    *b*", "a/b"),
    "callouts": ("> [!faq]- A *b*\n> c\n> > [!NOTE]\n> > d", "A b/c/d"),
    "highlights": ("==a [[b]]== c ^4f2a9c", "a b c"),
    "footnotes": ("a[^1] b[^n].\n\n[^1]: Otter\n[^n]:\n    *c*\n\n    *d*", "a b./Otter/c/d"),
    "admonitions": ('!!! tip "A"\n    *b*\n\n    ???+ note\n\n        *c*\n\n            *d*\n\ne', "A/b/c/*d*/e"),
    "at any offset": ('!!! tip "Abc"\n\n    *def*\n\n' * 300 + "g", "Abc/def/" * 300 + "g"),
    "tabs": ('=== ":material-tab: A"\n\n\t```\n\t!!! b "%%c%%"\n\t```', 'A/!!! b "%%c%%"'),
    "definitions": ("a\n\n:   ++esc++\n\n    *b*", "a/esc/b"),
    "attributes": ("# A {#a}\n[b](c){ .button } ![](d){: width=3 }", "A/b"),
    "Markdown in HTML": ('<div class="a" markdown>\n*b*\n</div>', "b"),
    "shortcodes": ('{{< figure src="a"\n  caption="b" >}}\n{{% c %}}*d*{{% /c %}} {% raw %}', "b/d"),
    "highlighted code": ("{{< highlight c >}}\n#include <a.h>\n{{< /highlight >}}\n*b*", "#include <a.h>/b"),
    "directives": (":::tip A *b*\nc\n:::\n\n::::note[d]{.e}\nf\n::::\n::: tip g\n:::", "A b/c/d/f/g"),
    "Docusaurus": ("import Tabs from '@theme/Tabs'\n\na {/* b */}", "a"),
    "an aside": ("<aside>\na\n</aside>\n\nThe <main> and <video> tags.", "a/The/and <video> tags."),
}
MDX = {
    "statements": ("import {\n  A,\n} from 'a'\nexport const b = () => {\n\n  c('}')\n}\n\nd\nimport e", "d import e"),
    "after a heading": ("# a\nimport B from 'b'\n  \nc", "a/c"),
    "prose": ("import duties rose\n\nexport bans fell", "import duties rose/export bans fell"),
    "formulas": ("$x^{2}$ $$ \\frac{a}{b} $$ $5 {c} $6", "$x^{2}$ $$ \\frac{a}{b} $$ $5 $6"),
    "components": ('<A b={() => c > 1}\n   label="d">\n    *e*\n    <F.G {...h} />\n</A>', "d/e"),
    "elements": ("<table><tr><td style={{ a: 1 }}>*b*</td><td>c</td></tr></table>", "b/c"),
    "expressions": ("a{' '}b{c.d} `{e}` \\{f} 1 < 2 {/* it's\n\n */}", "a b {e} {f} 1 < 2"),
    "unbalanced": ("a {b\n\nc", "a {b/c"),
}
#: Ordinary Markdown that resembles a dialect, and shows as it is written.
ORDINARY = [
    "From 50%% to 60%% of it",
    "Write %% for it.\n\nOr %% again.",
    'Print "%d%%" or "%s%%" here',
    "%%time is one.\n\nSo is\n\n%%bash",
    "Loop over %%i and %%j",
    "LIKE '%%a%%' matches",
    "An arrow <!-- here\n\nand one -->",
    "::: joins lists",
    "::: otter.River\n\n::: otter.Lake",
    '??? Who said "that"',
    "x ==1 or y==2",
    "#fff and #2024-01",
    "import duties rose",
    "export PATH=/bin",
    "!!! Look out",
    "??? what",
    "[!] and [!important] and [^a-z]",
    "[[1, 2], [3, 4]]",
    "a == b == c, ++i and j++, x ^2",
    "The set {a, b}, f(x){y} and {{ name }}",
    "Issue #12, colour #ff0000, C# and a#b",
    "12:30:45 :simple- or not:",
]
CODE = "[[a]] %%b%% #c {{< d >}} [^1] ==e== {f} <G />"


def pages_of(freshet, read, files):
    store = read(files, "--strict")["store"]
    return {path: freshet.json("show", store, "--id", path) for path in files}


@pytest.mark.parametrize(("extension", "cases"), [("html", HTML), ("md", MARKDOWN), ("mdx", MDX)])
def test_markup_leaves_what_a_reader_sees(freshet, read, extension, cases):
    pages = pages_of(freshet, read, {f"{name}.{extension}": source for name, (source, _) in cases.items()})
    texts = {name: pages[f"{name}.{extension}"]["text"].replace("\n", "/") for name in cases}
    assert texts == {name: text for name, (_, text) in cases.items()}


def test_ordinary_markdown_and_code_stay_as_they_are(freshet, read):
    cases = {text: text.replace("\n\n", "\n") for text in ORDINARY}
    cases |= {
        f"a\n\n{form.format(CODE)}": f"a\n{CODE}" for form in ("`{}`", "```\n{}\n```", "    {}", "- > ~~~\n  > {}")
    }
    cases |= {"[c]: d\n\nTitle\n===\n[[1]](a) [[2]][c] \\[[b]] <code>%%c%%</code>": "Title\n[1] [2] [[b]] %%c%%"}
    pages = pages_of(freshet, read, {f"{number}.md": source for number, source in enumerate(cases)})
    assert [(page["text"], page["tags"]) for page in pages.values()] == [(text, []) for text in cases.values()]


def test_a_word_after_a_hash_is_a_tag(freshet, read):
    note = (
        "---\ntags: ['#a']\n---\n#b and #café/2。 `#c` %% #d %% [e](#e) <i style='color: #fff'>#f</i> \\#g #b #3d #a/b"
    )
    assert sorted(pages_of(freshet, read, {"a.md": note})["a.md"]["tags"]) == ["3d", "a", "a/b", "b", "café/2"]


@pytest.mark.parametrize(
    ("path", "source", "links"),
    [
        ("a/from.md", "![[To]]", 1),
        ("a/from.md", "[[../b/to]]", 1),
        ("a/from.md", "[[Node.js]]", 1),
        ("a/from.md", "|a|\n|-|\n|[[To#x\\|y]]|", 1),
        ("a/from.md", '[x]({{< relref "to.md#y" >}})', 1),
        ("a/from.md", '[x]({{% ref path="/b" %}})', 1),
        ("a/from.md", "!!! note\n    [x](../b/to.mdx)", 1),
        ("a/from.md", "x[^1]\n\n[^1]: /b/to", 0),
        ("a/from.md", "x %% [[To]] %%", 0),
        ("a/from.html", "<base href=../b/><a href=to.html>x</a>", 1),
        ("a/from.html", "<a href=b/to.html>x</a><base href=..>", 1),
        ("b/from.html", "<base href=https://example.org/><a href=to.html>x</a>", 0),
        ("b/from.html", "x<a hidden href=to.html>x</a>", 0),
        ("b/from.html", "x<div class=sidebar><a href=to.html>x</a></div>", 0),
        ("b/from.html", "<main>x</main><a href=to.html>x</a>", 0),
        ("b/from.html", "<nav><a href=to.html>x</a></nav>", 1),
        ("b/from.md", "x <nav>[x](to.md)</nav>", 1),
    ],
)
def test_a_link_arrives_however_it_is_written(read, path, source, links):
    assert read({path: source, "b/to.mdx": "To", "b/_index.md": "# Node.js"}, "--strict")["links"] == links


@pytest.mark.parametrize(
    ("declaration", "encoding", "text"),
    [
        ("<meta charset=ISO-8859-1>", "cp1252", "Château’s €"),
        ("<!-- <meta charset=big5> --><meta charset='koi8-r'>", "koi8-r", "Выдра"),
        ('<META HTTP-EQUIV="Content-Type" CONTENT="text/html; CHARSET=Shift_JIS">', "cp932", "電車の表示"),
        ("<meta charset=gb2312>", "gbk", "朱镕基"),
        ("<meta charset=euc-kr>", "cp949", "똠방각하"),
        ("<meta charset=iso-2022-jp>", "iso-2022-jp", "電車"),
        ('<?xml version="1.0" encoding="windows-1250"?>', "cp1250", "Łódź"),
        ("<meta charset=windows-1252>", "utf-8", "Château"),
        ("<meta charset=windows-1252>", "utf-16", "Château"),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_declares(freshet, read, declaration, encoding, text):
    page = pages_of(freshet, read, {"a.html": f"{declaration}<title>{text}</title><p>{text}".encode(encoding)})[
        "a.html"
    ]
    assert (page["title"], page["text"]) == (text, text)


def test_a_title_may_hold_angle_brackets(freshet, read):
    page = pages_of(freshet, read, {"a.html": "<!-- <title> --><title>Vec<T> and <p></title>a"})["a.html"]
    assert (page["title"], page["text"]) == ("Vec<T> and <p>", "a")


@pytest.mark.parametrize("count", [3, 40])
def test_what_a_site_says_of_most_pages_is_in_the_text_of_none(freshet, read, count):
    page = "<meta charset=latin1><meta name=description content='{}'><meta name=keywords content=mill>a"
    files = {f"{number}.html": page.format("Café").encode("latin1") for number in range(1, count)}
    store = read(files | {"0.html": page.format("Gears")}, "--strict")["store"]
    pages = [freshet.json("show", store, "--id", path) for path in ("0.html", "2.html")]
    assert [(page["text"], page["tags"]) for page in pages] == [("a\nGears", ["mill"]), ("a", ["mill"])]


def test_front_matter_is_read_as_pyyaml_writes_it(freshet, read):
    chance = random.Random(1)
    words = [
        "é",
        "水",
        "🦦",
        "a\xa0b",
        "a\x85b",
        "it's",
        '"',
        ": ",
        "#x",
        "---",
        "...",
        "\n---\n",
        "\\",
        "1",
        "no",
        "x" * 50,
    ]
    files, expected = {}, {}
    for path in (f"{number}.md" for number in range(60)):
        description = " ".join(["A", *chance.choices(words, k=6), "z"])
        tags = chance.sample(["é", "1", "no", "a: b"], 2)
        fields = {"title": f"Café\xa0{path}", "description": description, "keywords": tags, "tags": tags, "date": None}
        style = {"allow_unicode": chance.random() < 0.5, "default_flow_style": chance.choice([True, False, None])}
        files[path] = f"---\n{yaml.dump(fields, **style)}---\nText"
        expected[path] = (f"Café {path}", f"Text {description} {', '.join(tags)}".split(), sorted(tags))
    pages = pages_of(freshet, read, files)
    assert {
        path: (page["title"], page["text"].split(), sorted(page["tags"])) for path, page in pages.items()
    } == expected


def test_front_matter_may_be_toml(freshet, read):
    note = (
        "+++\r\ntitle = 'A'\r\ndate = 2024-01-02\r\nkeywords = 'b, c'\r\n[taxonomies]\r\ntags = ['d', 7]\r\n+++\r\nText"
    )
    page = pages_of(freshet, read, {"a.md": note})["a.md"]
    assert (page["title"], page["text"], sorted(page["tags"])) == ("A", "Text\nb, c", ["7", "d"])
