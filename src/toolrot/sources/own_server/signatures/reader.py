"""Chooses the way to a declaration's arguments, and finds the keys that the code takes besides."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

from toolrot.config.language import Language
from toolrot.sources.own_server.declarations import Declaration, Scanner
from toolrot.sources.own_server.records import Tool
from toolrot.sources.own_server.signatures import go, python
from toolrot.sources.own_server.signatures.definitions import Definitions, OpenListError
from toolrot.sources.own_server.signatures.schemas import Schemas
from toolrot.syntax.code import Argument, Code

#: Before a quoted key: `arguments.get(`, `args[`, `request.GetString(` or `required(request, `
_TAKEN = r"""(?: \b | _ ) <<argument_holders>>
    (?: \(\) | [ ] or [ ] \{\} \) )? (?: \?? \. (?i: get\w* | pop | setdefault | require\w* ) \( | \[ | , ) \s* \Z"""
#: After it: ` in arguments`
_ASKED_FOR = r"[ ] (?: not [ ] )? in [ ] \w* <<argument_holders>> \b"
_ALIASES = r"(?i) <<alias_words>>"
#: `ALIASES = `, or `def aliases(): return `
_TABLE_OF_ALIASES = r"""(?i) <<alias_words>> [^=\n(]* [=:] [^\n]* \Z
    | def [ ] \w* <<alias_words>> \w* \( [^\n]* [\s"~]* return [ ] \Z"""
#: Around the name in `def save(`, `function save(` and `save: {`
_OPENS = r"""(?:\(|["']?: \{)"""
_BEFORE_FUNCTION = r"\b <<defining_keywords>> [ ] \Z"
_BEFORE_ENTRY = r"(?<! [\w.-] ) \Z"
_LONGEST_TABLE = 3000


class SignatureReader:
    def __init__(self, definitions: Definitions, scanner: Scanner, language: Language) -> None:
        self._definitions, self._language = definitions, language
        self._schemas = Schemas(definitions, language)
        self._declarations = cache(scanner.declarations_in)

    def arguments(self, tools: Sequence[Tool]) -> list[str] | None:
        """Return the arguments of every declaration of these tools. None if one of them may have more."""
        # A handler in another language may stand behind the tool, as in an editor's plugin.
        readable = [tool for tool in tools if tool.path.endswith(self._language.words("signature_suffixes"))]
        try:
            return list(dict.fromkeys(name for tool in readable or tools for name in self._of_tool(tool)))
        except OpenListError:
            return None

    def taken_by_name(self, keys: Collection[str], files: Iterable[tuple[str, str]]) -> set[str]:
        """Return the keys that some code reads from a call, adds to a schema, or has in a table of aliases."""
        quoted = re.compile(rf"""(["'])({"|".join(map(re.escape, keys))})\1""")
        found = set()
        for path, text in files if keys else ():
            for string in quoted.finditer(text):
                if string[2] not in found and self._is_taken(path, text, string):
                    found.add(string[2])
        return found

    def taken_by_a_namesake(self, tools: Sequence[Tool], keys: Collection[str]) -> set[str]:
        """Return the keys that a function or a table's entry takes, which has the tools' name in another file."""
        found: set[str] = set()
        files = self._definitions.holding(tools[0].name) if keys else []
        for code in map(self._definitions.code, set(files) - {tool.path for tool in tools}):
            for match in self._namesakes(tools[0].name, code):
                inside = code.masked[match.end() : code.closing(match.end() - 1)]
                found.update(set(re.findall(r"\w+", inside)).intersection(keys))
        return found

    def _namesakes(self, name: str, code: Code) -> Iterator[re.Match[str]]:
        for match in re.finditer(re.escape(name) + _OPENS, code.masked):
            before = _BEFORE_FUNCTION if match[0].endswith("(") else _BEFORE_ENTRY
            if self._language[before].search(code.masked, max(match.start() - 40, 0), match.start()):
                yield match

    def _is_taken(self, path: str, text: str, string: re.Match[str]) -> bool:
        language, (start, end) = self._language, string.span()
        if language[_TAKEN].search(text, max(start - 60, 0), start) or language[_ASKED_FOR].match(text, end):
            return True
        if not language[_ALIASES].search(text, max(start - _LONGEST_TABLE, 0), start):
            return False
        code = self._definitions.code(path)
        table = code.enclosing(start) or 0
        return bool(language[_TABLE_OF_ALIASES].search(code.masked, max(table - 300, 0), table))

    def _of_tool(self, tool: Tool) -> list[str]:
        """A file may declare one name twice, as for reading and for writing."""
        code = self._definitions.code(tool.path)
        declared = [found for found in self._declarations(code) if found.style.declares == "tool"]
        values = {found.value for found in declared if found.start == tool.start}
        own = [found for found in declared if found.value in values]
        return [name for found in own for name in self._of_declaration(code, found)]

    def _of_declaration(self, code: Code, declaration: Declaration) -> list[str]:
        opening = declaration.opening
        items = [] if opening is None else code.arguments(opening)
        unnamed = [item for item in items if item.key is None][(declaration.style.position or 0) + 1 :]
        if schema := self._schema_among(code, items):
            return self._schemas.keys(code, schema.start)
        if opening is not None and code.masked.startswith("register", declaration.start):
            return self._in_settings(code, unnamed)
        if code.suffix == ".go" and opening is not None:
            return self._in_go(code, opening, unnamed)
        if code.suffix == ".py" and len(unnamed) < 2:
            return python.parameters(code, declaration, self._definitions, self._language)
        # tool("save", "Saves a note", shape, handler)
        shapes = [item for item in unnamed if not code.written(item).startswith(("'", '"', "`"))]
        if len(shapes) < 2 or not code.masked.endswith("tool(", 0, (opening or 0) + 1):
            raise OpenListError
        return self._schemas.keys(code, shapes[0].start)

    def _in_settings(self, code: Code, after_name: list[Argument]) -> list[str]:
        """Read `registerTool("save", {inputSchema: ...}, handler)`."""
        objects = [code.masked.index("{", item.start) for item in after_name[:1] if code.written(item).startswith("{")]
        schema = self._schema_among(code, code.arguments(objects[0])) if objects else None
        if schema is None:
            raise OpenListError
        return self._schemas.keys(code, schema.start)

    def _schema_among(self, code: Code, items: list[Argument]) -> Argument | None:
        keys = self._language.words("schema_keys")
        found = [item for item in items if (item.key or code.written(item)) in keys]
        if len(found) > 1:
            raise OpenListError
        return found[0] if found else None

    def _in_go(self, code: Code, opening: int, after_name: list[Argument]) -> list[str]:
        if code.masked.endswith("NewTool", 0, opening):
            return go.from_options(code, after_name, self._language)
        # MustTool(name, description, handler), or AddTool(server, &Tool{...}, handler)
        call = code.enclosing(opening) if code.masked[opening] == "{" else opening
        arguments = [] if call is None else code.arguments(call)
        if len(arguments) < 3:
            raise OpenListError
        return go.from_handler(code, arguments[2], self._definitions, self._language)
