"""Open-set recognition with a VAE, a linear classifier and Weibull tails."""
