"""Numbers as a lesson writes them. Between stars, a number is bold."""


def plain(value: float) -> str:
    return f"{value + 0:,g}".replace("-", "−")


def fixed(value: float, decimals: int = 2) -> str:
    return f"{round(float(value), decimals) + 0:,.{decimals}f}".replace("-", "−")


def rounded(decimals: int, **values: float) -> dict[str, str]:
    """A frame's `numbers`."""
    return {name: fixed(value, decimals) for name, value in values.items()}


def live(value: float, decimals: int = 2) -> str:
    return f"*{fixed(value, decimals)}*"


def term(value: float, decimals: int = 2) -> str:
    """A number that is added on, with its sign set apart."""
    return f"{'−' if value < 0 else '+'} {live(abs(value), decimals)}"
