servers:
  sequential-thinking:
    keys: [sequential-thinking, sequentialthinking]
    packages: ["@modelcontextprotocol/server-sequential-thinking", mcp-server-sequential-thinking, mcp/sequentialthinking]
    source: "tools/list of @modelcontextprotocol/server-sequential-thinking 0.6.2, 2025.11.25, 2025.12.18, 2026.7.4 and 2026.8.31"
    tools:
      - sequentialthinking
