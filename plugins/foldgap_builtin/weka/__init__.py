"""Weka's methods, written from a description of their behaviour. The names in __init__.pyi are sklearn estimators."""

import lazy_loader

# Suites need only the kernels, and should not pay for importing scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
