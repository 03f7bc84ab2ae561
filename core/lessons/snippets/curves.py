# %% roc
import numpy as np
from sklearn.metrics import roc_curve

threshold = 0.8  # on screen
y = np.array([mark == "+" for mark in "++-+++-++++-------+-"])
scores = np.arange(975, 0, -50) / 1000
fpr, recall, cuts = roc_curve(y, scores, drop_intermediate=False)
# To draw it all: RocCurveDisplay.from_predictions(y, scores)
here = (cuts >= threshold).sum() - 1
print(f"false positive rate {fpr[here]:.2f}, recall {recall[here]:.2f}")

# %% precision_recall
import numpy as np
from sklearn.metrics import (
    average_precision_score,
    precision_recall_curve,
)

threshold = 0.8  # on screen
y = np.array([mark == "+" for mark in "++-+++-++++-------+-"])
scores = np.arange(975, 0, -50) / 1000
precision, recall, cuts = precision_recall_curve(y, scores)
precision[-1] = np.nan  # nothing is flagged there, and it is given as 1
here = (cuts < threshold).sum()
print(f"recall {recall[here]:.2f}, precision {precision[here]:.2f}")
print(f"average precision {average_precision_score(y, scores):.3f}")

# %% pairs
import numpy as np
from sklearn.metrics import roc_auc_score

seen = 1  # on screen
y = np.array([mark == "+" for mark in "++-+++-++++-------+-"])
scores = np.arange(975, 0, -50) / 1000
is_right = (scores[y][:, None] > scores[~y]).ravel()
print("ranked right so far", is_right[:seen].sum())
print(f"all pairs {is_right.mean():.2f}")
print(f"AUC {roc_auc_score(y, scores):.2f}")

# %% prevalence
import numpy as np
from scipy.stats import norm
from sklearn.metrics import average_precision_score, roc_auc_score

share = 0.5  # on screen
# Two bells of scores, weighted by the size of each class.
y, z = np.repeat([1, 0], 110), np.tile(np.linspace(-5, 5, 110), 2)
w = np.where(y, share * norm.pdf(z, 0.8), (1 - share) * norm.pdf(z, -0.8))
print(f"AUC {roc_auc_score(y, z, sample_weight=w):.3f}")
print(f"AP {average_precision_score(y, z, sample_weight=w):.3f}")
