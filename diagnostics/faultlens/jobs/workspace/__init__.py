"""What people do with a workspace."""
