# yaml-language-server: $schema=schema.json
review:
  key: mcp_graph_available
  heading: RESULT
  lane: mcp
  require: always
  topics: [graph]
  servers: [code-review-graph]
  probes: [status, help, config, stats, ping, health, list_graph_stats_tool, get_docs_section_tool, list_repos_tool]
  fallbacks: [grep, rg, ripgrep, ast-grep, sg, Glob, Read, script, cli, subagent]
  doc_only: [doc-only, docs-only, documentation-only]
