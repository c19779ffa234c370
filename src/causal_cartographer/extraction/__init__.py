"""CTG-Extract: documents to claims, and names to variables."""
