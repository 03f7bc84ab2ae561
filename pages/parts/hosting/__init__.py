"""Who a browser is, what the host opened, and the server's upkeep."""
