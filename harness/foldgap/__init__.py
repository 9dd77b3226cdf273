"""Compare classifiers from one TOML file, and measure how much leakage inflates each score."""

import lazy_loader

__version__ = "0.1.0"

# The public names are in __init__.pyi, and are imported on first use. The command line can then handle Ctrl-C before
# numpy loads, and plugins and workers do not pay for the runner and the reports.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
