"""`ctg mcp`: the atlas as tools for an assistant."""
