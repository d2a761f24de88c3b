servers:
  exa:
    keys: [exa]
    packages: [exa-mcp-server]
    urls: [mcp.exa.ai]
    source: "tools/list of exa-mcp-server 3.4.1 with every tool enabled, and its source"
    tools:
      - agent_run
      - web_fetch_exa
      - web_search_advanced_exa
      - web_search_exa
    aliases:
      - company_research_exa
      - crawling_exa
      - deep_researcher_check
      - deep_researcher_start
      - deep_search_exa
      - get_code_context_exa
      - linkedin_search_exa
      - people_search_exa
