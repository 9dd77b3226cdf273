"""The metrics, in the batched form of `foldgap.Metric`. NaN means undefined; other values equal scikit-learn's."""
