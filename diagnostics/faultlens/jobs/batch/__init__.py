"""What a scan of many files needs: cutting it up, sharing it out, and carrying on after a stop."""
