"""The Imbalance page's parts."""
