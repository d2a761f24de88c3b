servers:
  deepwiki:
    keys: [deepwiki]
    packages: []
    urls: [mcp.deepwiki.com]
    source: "DeepWiki MCP documentation at docs.devin.ai (unversioned)"
    tools:
      - ask_question
      - read_wiki_contents
      - read_wiki_structure
