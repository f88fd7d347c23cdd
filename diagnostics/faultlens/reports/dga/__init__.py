"""Gas diagnoses in words, tables and charts."""
