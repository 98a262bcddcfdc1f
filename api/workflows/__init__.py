"""What users can ask for, written once for every front."""
