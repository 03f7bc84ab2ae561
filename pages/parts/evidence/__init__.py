"""The Evidence page's parts."""
