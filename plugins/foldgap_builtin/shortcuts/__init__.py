"""Ways to get a flattering score, which the leakage check sets beside the honest one."""
