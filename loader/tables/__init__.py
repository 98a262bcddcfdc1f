"""The one table reader, under every format that is a table."""
