servers:
  fetch:
    keys: [fetch]
    packages: [mcp-server-fetch, mcp/fetch]
    source: "tools/list of mcp-server-fetch 2026.10.24; source of 0.1.0"
    tools:
      - fetch
