servers:
  filesystem:
    keys: [filesystem]
    packages: ["@modelcontextprotocol/server-filesystem", mcp-server-filesystem, mcp/filesystem]
    source: "tools/list of @modelcontextprotocol/server-filesystem 0.5.1, 2025.7.1 and 2026.8.31"
    tools:
      - create_directory
      - directory_tree
      - edit_file
      - get_file_info
      - list_allowed_directories
      - list_directory
      - list_directory_with_sizes
      - move_file
      - read_media_file
      - read_multiple_files
      - read_text_file
      - search_files
      - write_file
    aliases:
      - read_file
