"""Hue is the true class and darkness is a mistake. These stay apart under colour-vision deficiencies."""

CAUGHT = "#F0A73A"
MISSED = "#9C3D00"
FALSE_ALARM = "#0B559F"
CLEARED = "#8FC3E8"

# Mid-tones, which can be read on both the light and the dark theme.
POSITIVE = "#D9820B"
NEGATIVE = "#3B8BD0"
MUTED = "#858C98"
GOOD = "#1E9E62"
SERIES = (NEGATIVE, POSITIVE, GOOD, "#C2609E", "#8A72DB", "#D1513B", "#2AA7B0", "#9C9422", "#A0765B", MUTED)
