"""The parts of the default gas model, and how they are learnt."""
