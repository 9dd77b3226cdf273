"""The classifiers, by family."""
