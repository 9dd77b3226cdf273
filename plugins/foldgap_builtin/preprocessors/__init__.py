"""The steps of a chain, which change columns or rows before a learner sees them."""
