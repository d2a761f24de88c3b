"""Reading declarations from one file."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import built_in_word_lists

from toolrot.config.language import Language
from toolrot.config.load import built_in_pack, parse_pack
from toolrot.sources.own_server import guards
from toolrot.sources.own_server.changes import Version, compare
from toolrot.sources.own_server.declarations import Scanner, declarations
from toolrot.sources.own_server.packages import read_package
from toolrot.sources.own_server.styles import Styles, style_from
from toolrot.syntax.code import Code

SDKS = parse_pack(built_in_pack("sdks.yaml")).get("sdks")
LANGUAGE = Language(built_in_word_lists())
SCANNER = Scanner(Styles(lambda: SDKS, {}), LANGUAGE)
SUFFIXES = sorted({suffix for style in SDKS.values() for suffix in style["suffixes"]})


def names(path, text):
    return [tool.name for tool in SCANNER.scan(path, text.encode()).tools]


def version(path, text):
    return Version(path, text, SCANNER.scan(path, text.encode()))


def sample_suffix(style):
    return ".ts" if ".ts" in style["suffixes"] else style["suffixes"][0]


@pytest.mark.parametrize("name", SDKS)
def test_each_style_finds_the_names_in_its_sample(name):
    entry = SDKS[name]
    assert any(needle in entry["sample"] for needle in entry["needles"])
    found = declarations(Code(entry["sample"], sample_suffix(entry)), [style_from(entry)])
    assert [value.name for _, _, value, _ in found if value.name] == entry["finds"]


@pytest.mark.parametrize("name", [name for name, entry in SDKS.items() if "declares" not in entry])
def test_no_other_style_finds_a_further_name_in_a_sample(name):
    entry = SDKS[name]
    assert sorted(names("a" + sample_suffix(entry), entry["sample"])) == sorted(entry["finds"])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", '// server.tool("old_one", run)\n/* server.tool("old_two", run) */'),
        ("a.ts", 'const sample = `server.tool("old_one", ${nested ? `a` : `b`}); server.tool("old_two")`;'),
        ("a.py", "SAMPLE = '''\n@mcp.tool()\ndef old_one(): ...\n'''"),
        ("a.py", "for tool in listed:\n    tools.append(Tool(name=tool.name))\nname = 'old_one'"),
        ("a.py", '@mcp.tool(name=f"{prefix}_list")\ndef old_one(): ...'),
        ("a.go", 'const sample = `mcp.NewTool("old_one")`'),
        ("a.rs", 'const SAMPLE: &str = r#"#[tool] fn old_one() { "x" }"#;'),
        ("a.rb", "TEXT = <<~RUBY\n  class OldOne < MCP::Tool\n  end\nRUBY\n"),
        ("a.js", 'var __defProp = Object.defineProperty;\nserver.tool("old_one", run);'),
    ],
)
def test_comments_strings_bundles_and_built_names_declare_nothing(path, text):
    assert names(path, text) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "const quote = /[`'\"]/g;\nserver.tool('get_page', run);"),
        ("a.ts", 'const url = "https://example.com"; server.tool("mcp__pages__get_page", run);'),
        ("a.ts", 'server.tool(\n  // the name\n  "get_page",\n  run);'),
        ("a.rs", "fn q<'a>(c: &'a str) -> char { '\"' }\n#[tool]\nfn get_page() {}"),
        ("a.cs", 'var root = @"C:\\";\n[McpServerTool] public string GetPage() {}'),
        ("a.py", "@mcp.tool(\n    description='a page',\n    **options,\n)\ndef get_page(): ..."),
    ],
)
def test_awkward_code_does_not_hide_a_declaration(path, text):
    assert names(path, text) == ["get_page"]


def test_the_built_in_styles_are_not_parsed_for_other_code():
    scanner = Scanner(Styles(lambda: pytest.fail("parsed"), {}), LANGUAGE)
    assert not scanner.scan("a.py", b"def add(a, b):\n    return a + b\n").tools


def tools(*pairs):
    return [version("a.ts", "".join(f'server.tool("{name}", "{text}");\n' for name, text in pairs))]


@pytest.mark.parametrize(
    ("before", "after", "heirs"),
    [
        ([("list_pages", "x")], [("pages_list", "y"), ("b_c", "z")], [("pages_list", True)]),
        ([("get_a", "Read one frame")], [("b_c", "Save it all"), ("fetch", "Read one frame")], [("fetch", True)]),
        ([("get_a", "Read one frame")], [("put_b", "Write two pages")], [("put_b", False)]),
        ([("get_a", "Read one frame")], [("get_b", "Write two pages"), ("put_c", "Save it all")], [(None, False)]),
        ([("a_b", "Read a frame"), ("c_d", "Save it")], [("e_f", "Read a frame")], [("e_f", False), (None, False)]),
    ],
)
def test_an_heir_is_named_only_where_the_change_shows_it(before, after, heirs):
    assert [(loss.heir, loss.renamed) for loss in compare(tools(*before), tools(*after)).tools] == heirs


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("package.json", '{"name": "@a/desk", "bin": {"dk": "a.js", "dk2": "b.js"}}', ("@a/desk", "dk", "dk2")),
        ("pyproject.toml", '[project]\nname = "desk"\n[project.scripts]\ndk = "desk:main"\n', ("desk", "dk")),
        ("go.mod", "module example.com/a/desk/v2\n", ("example.com/a/desk",)),
        ("pom.xml", "<parent><artifactId>boot</artifactId></parent><artifactId>desk</artifactId>", ("desk",)),
        ("src/Desk.Mcp.csproj", "<Project/>", ("Desk.Mcp",)),
    ],
)
def test_package_names(path, text, expected):
    assert read_package(path, text, LANGUAGE).names == expected


PIECES = sorted({piece for style in SDKS.values() for piece in re.findall(r"\S+\s?|[\W]", style["sample"])})


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(SUFFIXES))
def test_any_mix_of_declarations_is_read_within_the_file(text, suffix):
    code = Code(text, suffix)
    assert len(code.masked) == len(code.text)
    file = version("a" + suffix, text)
    assert all(1 <= tool.line <= text.count("\n") + 1 for tool in file.scan.tools)
    assert not compare([file], [file]).tools
    assert guards.leftovers(["never_written"], [file], ["alias"]).mentioned == set()


@pytest.mark.parametrize("name", SDKS)
def test_the_start_of_a_declaration_may_repeat_without_end(name):
    """No time is asserted: a pattern that backtracks badly would not finish."""
    entry, chance = SDKS[name], random.Random(name)
    cut = entry["sample"][: chance.randrange(len(entry["sample"]) // 3, len(entry["sample"]))]
    text = (cut + "\n") * (20_000 // len(cut))
    found = version("a" + sample_suffix(entry), text)
    assert len(found.scan.tools) <= 2 * len(entry["finds"])
    assert not guards.leftovers(["never_written"], [found], ["alias"]).mentioned


def test_a_pattern_that_starts_at_a_line_break_gives_the_line_after_it():
    [tool] = SCANNER.scan("a.py", b"from pages import mcp\r\n\r\nmcp.tool()(list_pages)\r\n").tools
    assert (tool.name, tool.line) == ("list_pages", 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_long_file_however_it_was_saved(line_end, encoding):
    text = "# café\n" * 2000 + 'from fastmcp import FastMCP\nmcp = FastMCP("pages")\n@mcp.tool\ndef list_pages(): ...\n'
    scan = SCANNER.scan("a.py", text.replace("\n", line_end).encode(encoding))
    assert ([(tool.name, tool.line) for tool in scan.tools], scan.servers) == ([("list_pages", 2003)], ("pages",))
