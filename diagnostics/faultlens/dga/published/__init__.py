"""The published method: a WGAN-GP for each scarce class, and a small network."""
