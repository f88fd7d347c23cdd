"""What helps whoever installs and supports FaultLens."""
