"""Formats other than HDF5. Each is copied once, in the probe, into an HDF5 file in the cache."""
