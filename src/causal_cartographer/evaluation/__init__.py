"""CausalWorld-CR: labelled queries from an atlas or a simulator, and reasoners scored on them."""
