"""Made-up messages, whose words give their class away only in part."""

import numpy as np
import pandas as pd

COMMON = [
    "the",
    "a",
    "to",
    "you",
    "we",
    "is",
    "for",
    "on",
    "and",
    "it",
    "at",
    "be",
    "this",
    "have",
    "with",
    "from",
    "will",
    "today",
    "please",
    "meeting",
]
OWN_WORDS = {
    "no": "agenda lunch draft notes thanks",
    "yes": "free prize winner cash claim",
    "maybe": "sale new offer shop deal",
}


def messages(rows=400, seed=0, classes=("no", "yes"), telling=0.25):
    """A label "y", a `message` and a number that says a little."""
    random = np.random.default_rng(seed)
    y = random.choice(classes, rows, p=None if len(classes) > 2 else [0.7, 0.3])

    def message(label):
        own = OWN_WORDS[label if random.random() < 0.9 else random.choice(classes)].split()
        return " ".join(random.choice(own if random.random() < telling else COMMON) for _ in range(12))

    return pd.DataFrame({"size": random.normal(y == "yes", 2), "message": list(map(message, y)), "y": y})
