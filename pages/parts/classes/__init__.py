"""The Classes page's parts."""
