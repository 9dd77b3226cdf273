"""What `describe` says about a dataset."""
