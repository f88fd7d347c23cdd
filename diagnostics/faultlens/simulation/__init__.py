"""The demo plant. Everything made here is simulated, and marked so."""
