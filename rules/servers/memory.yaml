servers:
  memory:
    keys: [memory]
    packages: ["@modelcontextprotocol/server-memory", mcp-server-memory, mcp/memory]
    source: "tools/list of @modelcontextprotocol/server-memory 0.6.2 and 2026.8.31"
    tools:
      - add_observations
      - create_entities
      - create_relations
      - delete_entities
      - delete_observations
      - delete_relations
      - open_nodes
      - read_graph
      - search_nodes
