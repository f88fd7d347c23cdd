"""Methods that learn and judge vibration."""
