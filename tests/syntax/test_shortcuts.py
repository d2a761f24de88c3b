"""Each shortcut that is there for speed gives what the long way gives."""

import inspect
import random
import re
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolrot.config.load import load_settings
from toolrot.facts.needles import NeedleFinder, exact_needle, needle, qualified_needle
from toolrot.facts.parts import words_in
from toolrot.facts.scan import Scan
from toolrot.facts.substrings import Substrings
from toolrot.facts.targets import name_matches, name_pattern
from toolrot.references import history
from toolrot.references.doc import Doc
from toolrot.references.hit import Hit
from toolrot.sources.own_server.styles import Styles
from toolrot.sources.own_server.texts import SourceTexts
from toolrot.syntax import markdown
from toolrot.syntax.code import Code
from toolrot.syntax.sections import only_sections_with
from toolrot.workspace.root import Workspace

# A quote ends in a blank line, since mistune puts a heading that follows at once in the wrong place.
MARKDOWN_LINES = [
    *["", "", "", "text", "a `name` here", "name", "# One", "## Two", "### name", "===", "---", "[name]: /url"],
    *[
        "```",
        "```json",
        "````",
        "~~~",
        "  ```",
        "    ```",
        "- item",
        "  name",
        "- ## Deep",
        "> name\n",
        "> ```\n",
        "1. a",
    ],
    *["<!--", "-->", "<div>", "</div>", "<pre>", "</pre>", "| a | name |", "|---|---|", "~~name~~", "    name"],
]


def test_leaving_sections_out_changes_no_place(monkeypatch, rounds=600):
    generator = random.Random(7)
    texts = ["\n".join(generator.choices(MARKDOWN_LINES, k=14)) + "\n\nThe `last` word.\n" for _ in range(rounds)]
    short = [markdown.places(text, [text.index("last")]) for text in texts]
    monkeypatch.setattr(markdown, "only_sections_with", lambda text, _: text)
    for text, found in zip(texts, short, strict=True):
        assert found == markdown.places(text, [text.index("last")]), text


def test_no_sentence_says_that_a_name_is_gone_without_a_cue(folder, monkeypatch, rounds=3000):
    settings, dice = load_settings(Workspace(folder.root, folder.env)), random.Random(5)
    language = settings.language
    # In the order of the patterns, so that lists that lie close together make sentences.
    lists = re.findall(r"<<(\w+)>>", inspect.getsource(history))

    def phrase():
        start = dice.randrange(len(lists))
        chosen = [name for name in lists[start : start + dice.randint(0, 4)] if dice.random() < 0.8]
        return " ".join(dice.choice(language.words(name)).replace("*", "x").replace("...", "x") for name in chosen)

    def verdict(before, after):
        return history.is_history(Hit(Doc("a.txt", f"{before}x_y{after}", settings), len(before), len(before) + 3))

    sentences = [(f"{phrase()} ".lstrip(), f"{dice.choice(['', ';', ' ('])} {phrase()}") for _ in range(rounds)]
    short = [verdict(*sentence) for sentence in sentences]
    monkeypatch.setattr(language, "may_hold", lambda *_: True)
    assert sum(short) > rounds / 20
    assert [sentence for sentence, said in zip(sentences, short, strict=True) if verdict(*sentence) != said] == []


def test_only_headings_are_kept_of_other_sections():
    text = "intro\n# A\n```\n# no heading\n```\n## B\nmark\n## C\nmore\n"
    assert only_sections_with(text, "mark") == "# A\n## B\nmark\n## C\n"


@pytest.mark.parametrize("text", ["Old Nav, OLD_NAV, oldnav and old\\-nav-mcp", "İ old-nav", "nothing"])
@pytest.mark.parametrize("server", ["old-nav", "Old_Nav-MCP", "öld-nav"])
def test_name_matches(server, text):
    expected = [match.span() for match in name_pattern(server).finditer(text)]
    assert [match.span() for match in name_matches(server, text)] == expected


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("Call `get_item`.", True),
        ("shop_get_item and _get_item_", True),
        ('"first\\nget_item"', True),
        ("get item, Get_Item, get-item", False),
        ("forget_item, get_items, get_item_list", False),
        ("mcp__shop__get_item", False),
    ],
)
def test_an_exact_needle(text, is_found):
    assert bool(NeedleFinder([exact_needle("get_item")]).find(text.encode())) == is_found


def test_a_finder_finds_needles_that_overlap():
    finder = NeedleFinder([needle("old-nav"), needle("nav"), exact_needle("get_item"), needle("absent")])
    assert finder.find(b"Old Nav has a get_item.") == {b"old nav", b"nav", exact_needle("get_item")}


FEW_LETTERS = st.text("ez .", min_size=1, max_size=16).map(str.encode)


@given(st.lists(FEW_LETTERS), st.lists(FEW_LETTERS))
def test_substrings_finds_what_a_plain_search_does(strings, filler):
    text = b"".join(sorted([*strings[::2], *filler], key=len))
    plainly = {(string, start) for string in strings for start in range(len(text)) if text.startswith(string, start)}
    assert set(Substrings(strings).within(text)) == plainly


def test_a_qualified_needle_reads_no_file_again():
    files = {"a.md": b"mcp__plugin_kit_shop__get_item", "b.md": b"mcp__other__get_item"}
    scan = Scan(dict.fromkeys(files, "doc"), files.pop, [], "RESULT")
    assert scan.holding([qualified_needle("shop__get_item")]) == {"a.md"}


@given(st.text("([{}])a", max_size=40), st.randoms(use_true_random=False))
def test_brackets_close_where_counting_says_in_whatever_order_they_are_asked_for(text, dice):
    def counted(opening):
        depths = accumulate((character in "([{") - (character in ")]}") for character in text[opening:])
        return next((opening + distance for distance, depth in enumerate(depths) if not depth), len(text))

    openings, code = [index for index, character in enumerate(text) if character in "([{"], Code(text, ".py")
    dice.shuffle(openings)
    assert list(map(code.closing, openings)) == list(map(counted, openings))


NEEDLES = ["Tool(", "ool", "a tool or a pool", "x" * 20 + "Tool", "Tool" + "x" * 30, "handler"]


@given(st.lists(st.sampled_from([*NEEDLES, "Tool", "x" * 19, "x" * 60, " ", "(", "hand"])).map("".join))
def test_a_style_is_tried_where_a_plain_search_finds_its_needle(text):
    styles = Styles(dict, {item: {"suffixes": [".py"], "needles": [item], "pattern": ""} for item in NEEDLES})
    assert [style.needles[0] for style in styles.matching(".py", text.encode())] == [n for n in NEEDLES if n in text]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["close_page", "web.close-page", "close_page_tool"])
def test_source_is_read_for_a_name_in_any_spelling(name, encoding):
    texts = ["class ClosePageTool", "CLOSE_PAGE", '"close/page"', "closePage()", "close the page"]
    source = SourceTexts(lambda text: text.encode(encoding), str)
    assert list(source.holding([name], texts)) == texts[:-1]
    assert (list(source.holding([], texts)), list(source.holding(["tool"], texts))) == ([], texts)


@given(st.text("ab1_.- :`\né—", max_size=30))
def test_the_words_of_a_text(text):
    assert words_in(text) == set(re.findall(r"\w[\w.-]*(?<![.-])", text))


@pytest.mark.parametrize(("server", "expected"), [("t", ["T", "t", "t", "t"]), ("t-mcp", ["T", "t-mcp", "t", "t"])])
def test_a_short_name_counts_only_as_a_word(server, expected):
    assert [match[0] for match in name_matches(server, "T is not the t-mcp of mcp__t__go, 2t or\nt")] == expected
