# yaml-language-server: $schema=schema.json
# How source code declares MCP tools and servers. docs/own-servers.md explains the keys.
# Patterns are verbose, and see code with its comments blanked and each string of several words filled with `~`.
# One that starts with plain text is ten times faster, so `\n` stands for the start of a line.
sdks:
  # Any language

  tool-object:
    suffixes: [.py, .js, .mjs, .cjs, .ts, .mts, .cts, .tsx, .go, .rs, .cs, .kt, .rb, .php]
    needles: [nputSchema]
    pattern: |
      nputSchema (?<=\b[iI]nputSchema) ["']? \s*+ [:=,}]
    enclosing: true
    keys: [name, Name]
    sample: |
      const tools = [{ name: "list_pages", inputSchema: { properties: { name: "no" } } }, { name: "a_prompt" }];
      const close = { name: "close_page", inputSchema };
    finds: [list_pages, close_page]

  tool-name-enum:
    suffixes: [.ts, .mts, .rs]
    needles: [enum Tool, enum McpTool]
    pattern: |
      enum \s++ (?:Mcp)? ToolNames? \s*+ \{
    each: |
      (?m) ^ [\ \t]*+ (?P<symbol> [A-Z]\w*+ ) (?:\ =\ (?P<name> ["'][^"'\n]++["'] ))? ,? [\ \t]*+ $
    case: snake
    sample: |
      enum ToolName {
        ListPages,
        Close = "close_page",
      }
    finds: [list_pages, close_page]

  server-info:
    declares: server
    suffixes: [.py, .js, .mjs, .cjs, .ts, .mts, .go, .rs, .rb, .php]
    needles: [rotocolVersion]
    pattern: |
      erverInfo ["']? (?: :\ | \ =\ | \ =>\ ) [\w.\[\]]{0,30}? [{\[] (?= \s*+ ["']? [nN]ame )
    keys: [name, Name]
    only_mcp: true
    sample: 'reply({ protocolVersion: "2025-06-18", serverInfo: { name: "pages" } });'
    finds: [pages]

  # Python: the official SDK, FastMCP and the Claude Agent SDK

  python-decorator:
    suffixes: [.py]
    needles: [tool]
    # Also a project's wrapper, such as @mcp_tool.
    pattern: |
      @ (?: [\w.]{1,80}\.tool | \w{0,40}mcp\w{0,40}_tool | (?:\w{1,40}\.)? register_tool ) \b \(?
    keys: [name]
    position: 0
    then: |
      (?s:.{0,3000}?) \b def \s++ (?P<symbol> \w++ )
    sample: |
      @mcp.tool
      def list_pages(): ...
      @self.app.tool(description="Closes (or hides) a page", annotations=Hints(name="no"))
      @logged("a page")
      async def close_page(): ...
      @mcp.tool("open_page")
      def open(): ...
      @mcp.tool(name="find_page")
      def find():
          """Like @mcp.tool(name="in_a_docstring")."""
      @mcp.tool(name=namespace_prefix + "sort_pages")
      def sort(): ...
      # @mcp.tool()
      def in_a_comment(): ...
    finds: [list_pages, close_page, open_page, find_page, sort_pages]

  python-bare-decorator:
    suffixes: [.py]
    # FastMCP's own, or one from the project's registry. Agent frameworks have it too, and their files are left out.
    needles: [from fastmcp.tools import, "registry import "]
    pattern: |
      @tool \b \(?
    keys: [name]
    position: 0
    then: |
      (?s:.{0,3000}?) \b def \s++ (?P<symbol> \w++ )
    sample: |
      from fastmcp.tools import tool
      @tool(name="list_pages", tags={"pages"})
      async def pages(self): ...
      @tool
      def close_page(): ...
    finds: [list_pages, close_page]

  python-call:
    suffixes: [.py]
    needles: [.tool(]
    pattern: |
      \n [\ \t]*+ [\w.]{1,80} \.tool \(
    keys: [name]
    position: 0
    then: |
      \( \s*+ (?: [\w.]++ \( \s*+ )? (?:\w++\.)*+ (?P<symbol> [a-z]++_\w++ ) \s*+ \)
    function: 0
    sample: |
      from pages import mcp
      mcp.tool()(list_pages)
      mcp.tool(name="close_page")(close)
      mcp.tool(pages.open_page)
      mcp.tool(title="Find")(with_logging(find_page))
    finds: [list_pages, close_page, open_page, find_page]

  python-add-tool:
    suffixes: [.py]
    needles: [add_tool(, Tool.from_function(]
    pattern: |
      (?: \.add_tool | Tool\.from_function ) \(
    keys: [name]
    position: 1
    function: 0
    sample: |
      mcp.add_tool(list_pages)
      mcp.add_tool(close, name="close_page")
      for each_tool in more:
          mcp.add_tool(each_tool)
    finds: [list_pages, close_page]

  python-tool-record:
    suffixes: [.py]
    needles: [Tool(]
    pattern: |
      Tool (?<=\bTool) \(
    keys: [name]
    sample: |
      class PageTools(str, Enum):
          CLOSE = "close_page"
      tools = [types.Tool(name="list_pages"), Tool(name=PageTools.CLOSE.value)]
    finds: [list_pages, close_page]

  python-table-of-functions:
    suffixes: [.py]
    needles: ['"func":', '"fn":', '"handler":']
    pattern: |
      " (?: func | fn | handler ) ": \s*+ [A-Za-z_] [\w.]*+ \s*+ [,}]
    enclosing: true
    keys: [name]
    sample: |
      TOOLS = [{"func": list_pages, "name": "list_pages", "description": "Lists the pages"}]
    finds: [list_pages]

  python-agent-sdk:
    suffixes: [.py]
    needles: [claude_agent_sdk, claude_code_sdk]
    pattern: |
      @tool \(
    keys: [name]
    position: 0
    only_mcp: true
    sample: |
      from claude_agent_sdk import tool
      @tool("list_pages", "Lists the pages", {})
      async def pages(args): ...
    finds: [list_pages]

  python-class:
    suffixes: [.py]
    needles: [Tool(]
    pattern: |
      class \s++ (?P<symbol> \w+Tool ) \( (?:Base|Editing\w{0,20}|MCP)? Tool \b (?! [^)\n]{0,80} ABC )
    body: |
      \n \ {4} (?: name (?::\ str)? \ = | def\ (?:get_)?name\(self\) [^\n]*+ [\s"~]{1,400}+ return ) \ (?P<name> [^\n]++ )
    strip_suffix: Tool
    case: snake
    sample: |
      class ListPagesTool(Tool, ReadOnly):
          def apply(self): ...
      class CloseTool(BaseTool):
          name = "close_page"
      class OpenTool(BaseTool):
          def get_name(self) -> str:
              """What clients call it."""
              return "open_page"
    finds: [list_pages, close_page, open_page]

  python-server:
    declares: server
    suffixes: [.py]
    needles: [FastMCP, MCPServer, mcp.server, sdk_mcp_server]
    pattern: |
      (?: FastMCP | MCPServer | Server (?<=[\ .]Server) | create_sdk_mcp_server ) (?<!class\ Server) (?<!class\ MCPServer) (?:\[\w++\])? \(
    keys: [name]
    position: 0
    sample: mcp = FastMCP("pages")
    finds: [pages]

  python-mount:
    declares: prefix
    suffixes: [.py]
    needles: [.mount(, .import_server(]
    pattern: |
      \. (?: mount | import_server ) \( (?= (?:[\w.]++,)? \s*+ (?P<name> ["']\w++["'] ) | )
    keys: [namespace, prefix]
    sample: |
      main.mount(wiki, namespace="wiki")
      main.mount("jira", jira)
    finds: [wiki, jira]

  # TypeScript and JavaScript

  typescript-register:
    suffixes: &scripts [.js, .mjs, .cjs, .ts, .mts, .cts, .tsx]
    needles: [.tool(, .tool<, .tool as, egisterTool, AppTool(]
    pattern: |
      (?: \.tool | registerTool ) (?: <[^()\n]{1,80}> | \ as\ \w++ \) )? \( (?! \s*+ [{)] | \s*+ \w++ \??: )
    position: 0
    sample: |
      const CLOSE = "close_page";
      server.registerTool(
        "list_pages", { description: `Not server.tool("in_a_string")` }, list);
      server.tool(CLOSE, close);
      (server.tool as any)("open_page", open);
    finds: [list_pages, close_page, open_page]

  typescript-register-on:
    suffixes: *scripts
    needles: [egister]
    pattern: |
      register \w{0,20}? Tool \w{0,20}+ \( (?= \s*+ [\w.]{0,30}?(?:[sS]erver|mcp) , \s*+ ["'] )
    position: 1
    sample: registerAppTool(server, "show_page", {}, show);
    finds: [show_page]

  typescript-wrapper:
    suffixes: *scripts
    needles: [.registerTool(name, .tool(name, addTool(, defineTool(, createTool(]
    pattern: |
      (?m) (?: ^ [\ \t]*+ tool | addTool | defineTool | createTool ) \( (?= \s*+ ["'] )
    position: 0
    sample: |
      const tool = (name, run) => server.registerTool(name, {}, run);
      tool("list_pages", list);
    finds: [list_pages]

  typescript-definition:
    suffixes: *scripts
    needles: ["Tool(", "Tool<"]
    pattern: |
      (?: define | create | add | register | make | new\  ) \w{0,20}? Tool (?:<[^()\n]{1,80}>)? \( \s*+ \{
    keys: [name]
    sample: |
      export const list = defineTool({ name: "list_pages", schema: {} });
      server.addTool({ name: "open_page", parameters: z.object({ name: z.string() }) });
      const find = new PageTool({ server, name: "find_page" });
    finds: [list_pages, open_page, find_page]

  typescript-method:
    suffixes: *scripts
    needles: [".tool(", ".tool<", "@Tool"]
    pattern: |
      (?: \.tool | @Tool ) (?:<[^()\n]{1,80}>)? \( \s*+ \{
    keys: [name]
    sample: |
      server.tool({ name: "list_pages", schema: {} }, list);
      class Pages { @Tool({ name: "close_page" }) close() {} }
    finds: [list_pages, close_page]

  typescript-typed:
    suffixes: *scripts
    needles: ["Tool<", "Tool = {", ToolDef, ToolSpec, ToolConfig, ToolMetadata]
    pattern: |
      : \ \w{0,30}? Tool (?: Definition | Def | Spec | Config | Metadata )? (?:<[^=]{1,1500}>)? \ =\ \{
    keys: [name]
    sample: |
      export const close: PageTool<{
        page: z.ZodString;
      }> = { name: "close_page" };
    finds: [close_page]

  typescript-described:
    suffixes: *scripts
    needles: [Tool, "parameters:"]
    pattern: |
      \{ (?= \s*+ name: [^,{}]{1,120}+ , \s*+ (?: title: [^,{}]{1,200}+ , \s*+ )?
             description (?: "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' | `(?:[^`\\]|\\.)*+` | [^,{}"'`] )*+ ,
             \s*+ (?: parameters | schema | paramsSchema ) \b (?! :\ \{ \s*+ type: ) )
    keys: [name]
    sample: |
      const list = { name: "list_pages", description: "Lists pages, in order", parameters: Args, run } satisfies PageTool;
      const prompt = { name: "a_prompt", description: "Asks for a page", arguments: [] };
      const forModel = { name: "a_function", description: "For a chat API", parameters: { type: "object" } };
    finds: [list_pages]

  typescript-described-by-key:
    suffixes: *scripts
    needles: [TOOL, Tool]
    pattern: |
      \n [\ \t]++ ["']? (?P<symbol> [a-z][a-z0-9]*+ (?: [_-] [a-z0-9]++ )++ ) ["']? :\ \{
      (?= \s*+ description: (?: "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' | `(?:[^`\\]|\\.)*+` | [^,{}"'`] )*+ ,
          \s*+ (?: schema | inputSchema ) \b )
    sample: |
      const TOOLS = {
        list_pages: { description: "Lists pages, in order", schema: Args },
        page_size: { description: "An argument", type: "number" },
      };
    finds: [list_pages]

  typescript-module:
    suffixes: *scripts
    needles: [handler]
    pattern: |
      export\ default\ \{ (?= \s*+ name: [^,]{1,120}+ , \s*+ description: )
    keys: [name]
    sample: |
      export default { name: "list_pages", description: "Lists the pages", schema, handler: listTool };
    finds: [list_pages]

  typescript-file:
    suffixes: *scripts
    # One tool to a file, as xmcp has it.
    needles: [export const inputSchema, ToolMetadata]
    pattern: |
      export\ const\ metadata (?: :\ ToolMetadata )? \ =\ \{
    keys: [name]
    sample: |
      export const inputSchema = { book: z.string() };
      export const metadata = { name: "list_pages", description: "Lists the pages" };
    finds: [list_pages]

  typescript-agent-sdk:
    suffixes: *scripts
    needles: [claude-agent-sdk, "@anthropic-ai/claude-code"]
    pattern: |
      tool (?<![\w.]tool) \( (?= \s*+ ["'] )
    position: 0
    only_mcp: true
    sample: |
      import { tool } from "@anthropic-ai/claude-agent-sdk";
      const list = tool("list_pages", "Lists the pages", {}, run);
    finds: [list_pages]

  typescript-helper:
    suffixes: *scripts
    # A project's own builder, or a framework's.
    needles: [" tool("]
    pattern: |
      tool (?<![\w.]tool) \( (?= \s*+ ["'] [\w./-]++ ["'] \s*+ , )
    position: 0
    sample: |
      export const list = tool("list_pages", { description: "Lists the pages" });
      const found = tool("not_a_declaration");
    finds: [list_pages]

  typescript-keyed:
    suffixes: *scripts
    needles: [": tool({", ": injectableTool({"]
    pattern: |
      \b (?P<symbol> \w++ ) :\ (?: tool | injectableTool ) \( \{
    sample: |
      return { list_pages: tool({ description: "Lists the pages" }) };
    finds: [list_pages]

  typescript-class:
    suffixes: *scripts
    needles: [Tool]
    pattern: |
      class \s++ \w++ \s++ (?: extends | implements ) \s++ \w{0,40}? Tool (?:Base|Handler)? \b
    body: |
      \n [\ \t]{1,4}+ (?:[a-z]++\ ){0,3} (?: name | toolName ) (?::\ \w++)? \ =\ (?P<name> [^;\n]++ )
    sample: |
      class ListTool extends MCPTool<Input> {
        public readonly name = "list_pages";
      }
    finds: [list_pages]

  typescript-server:
    declares: server
    suffixes: *scripts
    needles: [Server(, FastMCP(]
    pattern: |
      (?: new \s++ (?: McpServer | MCPServer | Server | FastMCP ) | createSdkMcpServer ) \( (?: \s*+ \{ )?
    keys: [name]
    sample: 'const server = new McpServer({ name: "pages", version: "1.0.0" });'
    finds: [pages]

  # Go: mcp-go, the official SDK and mcp-golang

  go-call:
    suffixes: [.go]
    needles: [NewTool, MustTool, RegisterTool(, NewServerTool]
    pattern: |
      (?: NewTool (?:WithRawSchema)? | MustTool | \.RegisterTool | NewServerTool ) \( (?! \w++ \ [\w*] )
    position: 0
    sample: |
      const closeName = "close_page"
      s.AddTool(mcp.NewTool("list_pages", mcp.WithString("name")), list)
      var Close = pages.MustTool(closeName, "Closes a page", close)
      const MethodOpen toolsets.Method = "open_page"
      var Open = mcp.NewTool(string(MethodOpen))
    finds: [list_pages, close_page, open_page]

  go-struct:
    suffixes: [.go]
    needles: ["Tool{", "ToolDef{", "ToolDefinition{", "ToolSpec{"]
    pattern: |
      Tool (?<=\bTool) (?: Def | Definition | Spec )? \{
    keys: [Name]
    sample: |
      mcp.AddTool(server, &mcp.Tool{Name: "list_pages"}, list)
      var close = ToolDef{Name: "close_page"}
    finds: [list_pages, close_page]

  go-server:
    declares: server
    suffixes: [.go]
    needles: [NewMCPServer(, mcp.NewServer(]
    pattern: |
      \.NewMCPServer \( | mcp\.NewServer \( (?: \s*+ &mcp\.Implementation \{ )?
    keys: [Name]
    position: 0
    sample: 'server := mcp.NewServer(&mcp.Implementation{Name: "pages"}, nil)'
    finds: [pages]

  # Rust: rmcp and rust-mcp-sdk

  rust-attribute:
    suffixes: [.rs]
    needles: ["#[tool", "::tool", "#[mcp_tool"]
    pattern: |
      \#\[ (?:\w++::)? (?:mcp_)? tool \b \(?
    keys: [name]
    then: |
      \]? (?: \s*+ \#\[ [^\]]*+ \] )*+ \s*+ (?: pub (?:\(\w++\))? \s++ )? (?:async\s++)? fn \s++ (?P<symbol> \w++ )
    sample: |
      #[tool(description = "Lists the pages")]
      pub async fn list_pages(&self, #[tool(param)] book: &'static str) {}
      #[tool(name = "close_page")]
      fn close(&self) {}
      #[cfg(test)]
      mod tests { #[tool] fn in_a_test() {} }
    finds: [list_pages, close_page]

  rust-constructor:
    suffixes: [.rs]
    needles: ["Tool::new", "Tool {"]
    pattern: |
      Tool (?<=\bTool) (?<!struct\ Tool) (?: ::new\( | \ \{ (?= \s*+ name: ) )
    keys: [name]
    position: 0
    sample: 'vec![Tool::new("list_pages", "Lists the pages", schema), Tool { name: "close_page".into() }]'
    finds: [list_pages, close_page]

  rust-server:
    declares: server
    suffixes: [.rs]
    needles: [ServerHandler]
    pattern: |
      ServerHandler \s++ for \b
    body: |
      Implementation (?: \ \{ \s*+ name: | ::new\( ) \s*+ (?P<name> [^,\n]++ )
    sample: |
      impl ServerHandler for Pages {
          fn get_info(&self) -> ServerInfo { ServerInfo { server_info: Implementation { name: "pages".into(), } } }
      }
    finds: [pages]

  # C#

  csharp-attribute:
    suffixes: [.cs]
    needles: [McpServerTool]
    pattern: |
      McpServerTool (?:Attribute)? \b (?: \( | (?= \s*+ [,\]] ) )
    keys: [Name]
    then: |
      (?s: .{0,4000}? ) \b (?: public | internal | private ) \s [^=;{}]{1,300}? \s (?P<symbol> \w++ ) (?<!static) (?<!async) \(
    strip_suffix: Async
    case: snake
    only_mcp: true
    sample: |
      [McpServerToolType]
      public class Pages {
          [McpServerTool, Description("Lists the pages")]
          public static async Task<List<Page>> ListPagesAsync(string book) {}
          [McpServerTool(Name = "close_page")]
          public string Close() {}
      }
    finds: [list_pages, close_page]

  csharp-wrapper:
    suffixes: [.cs]
    needles: ["[Mcp"]
    pattern: |
      \[ Mcp (?!Server) \w{0,30}? Tool \s*+ \(
    keys: [Name, name]
    position: 0
    sample: |
      [McpEditorTool("list_pages", Title = "Pages")]
      public string List() {}
    finds: [list_pages]

  csharp-server:
    declares: server
    suffixes: [.cs]
    needles: [AddMcpServer]
    pattern: |
      \.AddMcpServer \b
    body: |
      ServerInfo \s*+ = [^{;]{1,60}+ \{ \s*+ Name \s*+ = (?P<name> [^,}]++ )
    only_mcp: true
    sample: 'services.AddMcpServer(o => o.ServerInfo = new() { Name = "pages", Version = "1" });'
    finds: [pages]

  # Java and Kotlin: the official SDKs, Spring AI and Quarkus

  java-annotation:
    suffixes: [.java, .kt]
    needles: ["@Tool", "@McpTool"]
    pattern: |
      @ (?:Mcp)? Tool \b (?!\.) \(?
    keys: [name]
    then: |
      (?s:.{0,2000}?) \s (?P<symbol> [a-z]\w*+ ) \(
    sample: |
      @Tool(description = "Lists the pages")
      public List<Page> listPages(@ToolParam(description = "The book") String book) {}
      @McpTool(name = "close_page", annotations = @McpTool.McpAnnotations(readOnlyHint = false))
      String close() {}
    finds: [listPages, close_page]

  java-builder:
    suffixes: [.java, .kt]
    needles: [Tool.builder(, Tool(, ToolBuilder]
    pattern: |
      Tool (?<=\bTool) \.builder \( (?: \) [^;]{0,400}? \.name \( )? | new \s++ (?:McpSchema\.)? Tool \(
      | ToolBuilder [.(] [^;]{0,200}? \. (?: setName | name ) \(
    position: 0
    sample: |
      static final String CLOSE = "close_page";
      var tools = List.of(Tool.builder("list_pages", schema).build(), McpSchema.Tool.builder().name(CLOSE).build(),
                          new McpSchema.Tool("open_page", "Opens a page", schema));
      var find = new PageToolBuilder().setTitle("Find").setName("find_page").build();
    finds: [list_pages, close_page, open_page, find_page]

  kotlin-add-tool:
    suffixes: [.kt]
    needles: [addTool(]
    pattern: |
      addTool (?<!fun\ addTool) \(
    keys: [name]
    position: 0
    sample: 'server.addTool(name = "list_pages", description = "Lists the pages") { request -> list(request) }'
    finds: [list_pages]

  jvm-class:
    suffixes: [.java, .kt]
    needles: [Tool]
    pattern: |
      class \s++ \w++ [^{;]{0,400}? (?: : | extends | implements ) \s++ \w{0,40}? Tool (?:Base|Handler)? \b
    body: |
      (?: override\ val\ name (?::\ String)? \ = | String\ (?:getName|name)\(\) \s*+ \{ \s*+ return ) (?P<name> [^;\n]++ )
    sample: |
      class ListTool(private val book: Book) : AbstractMcpTool() {
          override val name = "list_pages"
      }
    finds: [list_pages]

  jvm-server:
    declares: server
    suffixes: [.java, .kt]
    needles: [.serverInfo(, Implementation(, ToolCallbackProvider]
    pattern: |
      \.serverInfo \( | Server \( \s*+ (?:serverInfo\ =\ )? Implementation \(
    keys: [name]
    position: 0
    sample: McpServer.sync(transport).serverInfo("pages", "1.0").build();
    finds: [pages]

  # Ruby: the official SDK and fast-mcp

  ruby-class:
    suffixes: [.rb]
    needles: ["MCP::Tool"]
    pattern: |
      class \s++ (?:\w++::)*+ (?P<symbol> \w++ ) \s*+ < \s*+ (?:::)? MCP::Tool \b
    body: &ruby-name |
      \b tool_name [\ (] (?P<name> [:"'][^\s)]++ )
    case: snake
    only_mcp: true
    sample: |
      class ListPagesTool < MCP::Tool
        description "Lists the pages"
      end
      class Close < MCP::Tool
        tool_name "close_page"
      end
    finds: [list_pages_tool, close_page]

  ruby-subclass:
    suffixes: [.rb]
    needles: [tool_name]
    pattern: |
      class \s++ [\w:]++ \s*+ < \s*+ [\w:]{0,60}? (?: Tool | Base ) \b
    body: *ruby-name
    sample: |
      class Close < ApplicationTool
        tool_name :close_page
      end
    finds: [close_page]

  ruby-define:
    suffixes: [.rb]
    needles: [define_tool(, Tool.define(, input_schema]
    pattern: |
      (?: define_tool | Tool\.define ) \( | \b \w{0,20} tool \w{0,20} \( (?= \s*+ name: )
    keys: [name]
    sample: |
      server.define_tool(name: "list_pages", description: "Lists the pages") { list }
      tool_entry(name: "close_page", input_schema: {})
    finds: [list_pages, close_page]

  ruby-server:
    declares: server
    suffixes: [.rb]
    needles: [Server.new(, mount_in_rails(]
    pattern: |
      (?: MCP | FastMcp ) (?: ::Server\.new | \.mount_in_rails ) \(
    keys: [name]
    sample: 'server = MCP::Server.new(name: "pages", tools: [Close])'
    finds: [pages]

  # PHP: the official SDK and Laravel

  php-attribute:
    suffixes: [.php]
    needles: [McpTool]
    pattern: |
      \#\[ \s*+ McpTool \b \(?
    keys: [name]
    position: 0
    then: |
      (?s:.{0,2000}?) \b (?: function | class ) \s++ (?P<symbol> \w++ )
    only_mcp: true
    sample: |
      #[McpTool]
      public function listPages(string $book): array {}
      #[McpTool(name: 'close_page', description: 'Closes a page')]
      public function close(): void {}
    finds: [listPages, close_page]

  php-add-tool:
    suffixes: [.php]
    needles: [addTool(, withTool(]
    pattern: |
      -> (?: addTool | withTool ) \(
    keys: [name]
    position: 1
    sample: Server::builder()->addTool([Pages::class, 'all'], 'list_pages')->build();
    finds: [list_pages]

  laravel-class:
    suffixes: [.php]
    needles: [extends Tool]
    pattern: |
      (?: \#\[Name\( (?P<name> [^)\n]{1,100}+ ) [^{]{0,2000}? )? class \s++ (?P<symbol> \w++ ) \s++ extends \s++ Tool \b
    body: |
      (?: protected\ string\ \$name\ = | function\ (?:getName|name) \(\) [^{;]{0,30}+ \{ \s*+ return )
      (?P<name> [^;]{1,100}+ )
    case: kebab
    sample: |
      class ListPagesTool extends Tool {}
      class Close extends Tool { protected string $name = 'close_page'; }
      #[Name('open_page')]
      class Open extends Tool {}
    finds: [list-pages-tool, close_page, open_page]

  php-class:
    suffixes: [.php]
    needles: [function getName(, function name(]
    pattern: |
      class \s++ \w++ \s++ (?: extends | implements ) \s++ \w{0,40}? Tool (?:Base|Interface)? \b
    body: |
      function\ (?:getName|name) \(\) [^{;]{0,30}+ \{ \s*+ return (?P<name> [^;]{1,100}+ )
    sample: |
      class ListTool implements ToolInterface { public function getName(): string { return 'list_pages'; } }
    finds: [list_pages]

  php-server:
    declares: server
    suffixes: [.php]
    needles: [ServerInfo(, extends Server]
    pattern: |
      -> (?: set | with ) ServerInfo \( | extends \s++ Server \b
    keys: [name]
    position: 0
    body: |
      protected\ string\ \$name\ = (?P<name> [^;]{1,100}+ )
    sample: Server::builder()->setServerInfo('pages', '1.0')->build();
    finds: [pages]
