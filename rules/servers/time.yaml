servers:
  time:
    keys: [time]
    packages: [mcp-server-time, mcp/time]
    source: "tools/list of mcp-server-time 2026.10.19; source of 0.5.1"
    tools:
      - convert_time
      - get_current_time
