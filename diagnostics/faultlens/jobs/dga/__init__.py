"""What users do with gas samples."""
