"""Terminal text, tables, counts and HTML that the interfaces share."""
