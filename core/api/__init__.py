"""The Python interface, which the command is built on."""
