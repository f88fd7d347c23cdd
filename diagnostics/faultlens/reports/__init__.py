"""Tables and figures for people and their scripts."""
