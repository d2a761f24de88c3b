"""Per client: where its config lives, what it means and how it spells a tool."""
