"""The model and the script, which run on scikit-learn and pandas alone."""
