# %% two_models
import numpy as np

pair = "On the same cases"  # on screen
miss = 3  # on screen
# Laid out as confusion_matrix gives them: [[TN, FP], [FN, TP]].
prices = np.array([[0, 1], [miss, -1]])
a, b = [[250, 60], [40, 150]], [[305, 5], [45, 145]]
if pair == "A well-known pair":
    b = [[200, 5], [45, 250]]
print("A costs", (prices * a).sum(), "and B", (prices * b).sum())

# %% by_hand
import numpy as np
from sklearn.metrics import confusion_matrix

# Caught, missed, false alarms and cleared, as the matrix has them.
counts = [774, 3457, 428, 31509]  # on screen
y = np.repeat([1, 1, 0, 0], counts)
flagged = np.repeat([1, 0, 1, 0], counts)
prices = np.array([[0, 1], [5, 0]])  # [[TN, FP], [FN, TP]]
print("total cost", (prices * confusion_matrix(y, flagged)).sum())

# %% by_formula
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier

miss = 5  # on screen
# A search over p, for where flagging first becomes the cheaper bet.
p = np.linspace(0, 1, 1_000_001)
cut = p[p * miss >= (1 - p) * 1].min()
print(f"{cut:.3f}, and by the formula {1 / (1 + miss):.3f}")
# Once fitted, this model's predict() cuts there.
model = FixedThresholdClassifier(LogisticRegression(), threshold=cut)

# %% class_weights
import numpy as np
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression

w = 5  # on screen
blobs = {"centers": [(-0.45, -0.1), (0.7, 0.25)], "cluster_std": 0.55}
X, y = make_blobs([270, 30], **blobs, random_state=2)
X = X.clip([-2.3, -1.5], [2.3, 1.5])
plain = LogisticRegression(C=np.inf).fit(X, y)
weighted = LogisticRegression(C=np.inf, class_weight={0: 1, 1: w})
moved = plain.predict_proba(X)[:, 1] >= 1 / (1 + w)
print("agree on", (weighted.fit(X, y).predict(X) == moved).sum())
print(f"mean score {weighted.predict_proba(X)[:, 1].mean():.2f}")
