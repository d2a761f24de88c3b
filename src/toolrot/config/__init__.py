"""The project's config and the rule packs."""
