"""Which cut to take: by a goal, within limits, and how far the choice would move."""
