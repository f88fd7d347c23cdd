"""From a stream of samples to events and symptoms. Live monitoring and scans share it."""
