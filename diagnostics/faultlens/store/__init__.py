"""What FaultLens keeps for its users."""
