servers:
  brave-search:
    keys: [brave-search]
    packages: ["@brave/brave-search-mcp-server", brave-search-mcp-server, mcp/brave-search]
    source: "tools/list of @brave/brave-search-mcp-server 2.1.4"
    tools:
      - brave_image_search
      - brave_llm_context
      - brave_local_search
      - brave_news_search
      - brave_place_search
      - brave_summarizer
      - brave_video_search
      - brave_web_search
