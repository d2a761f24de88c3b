"""What a prompt orders, against what its agent may do."""
