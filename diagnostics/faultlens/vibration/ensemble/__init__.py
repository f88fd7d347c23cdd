"""The deep ensemble: five networks, and the entropy of their mean answer."""
