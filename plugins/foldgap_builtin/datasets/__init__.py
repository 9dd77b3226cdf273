"""The public breast cancer datasets, and the readers of users' files."""
