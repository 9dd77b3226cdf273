"""Ways to split a dataset. All keep the rows that share an id on one side.

They use numpy alone: every run makes its splits, and importing scikit-learn takes longer than a run from the store.
"""
