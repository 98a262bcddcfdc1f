"""The named queries of the cookbook."""
