servers:
  tavily:
    keys: [tavily, tavily-mcp]
    packages: [tavily-mcp]
    urls: [mcp.tavily.com]
    source: "tools/list of tavily-mcp 0.1.4, 0.2.10, 0.2.12, 0.2.15, 0.2.16 and 0.2.22"
    tools:
      - tavily_crawl
      - tavily_extract
      - tavily_map
      - tavily_research
      - tavily_search
    renames:
      - {tool: tavily-crawl, to: tavily_crawl}
      - {tool: tavily-extract, to: tavily_extract}
      - {tool: tavily-map, to: tavily_map}
      - {tool: tavily-search, to: tavily_search}
