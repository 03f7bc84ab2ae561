# %% confusion
import numpy as np
from sklearn.metrics import confusion_matrix

threshold = 0.7  # on screen
y = np.array([mark == "+" for mark in "++-+++-++++-------+-"])
scores = np.arange(975, 0, -50) / 1000
# scikit-learn puts the negatives first.
tn, fp, fn, tp = confusion_matrix(y, scores >= threshold).ravel()
print(f"caught {tp}, missed {fn}, false alarms {fp}, cleared {tn}")

# %% precision_and_recall
import numpy as np
from sklearn.metrics import precision_score, recall_score

threshold = 0.7  # on screen
y = np.array([mark == "+" for mark in "++-+++-++++-------+-"])
scores = np.arange(975, 0, -50) / 1000
flagged = scores >= threshold
precision = precision_score(y, flagged, zero_division=np.nan)
print(f"precision {precision:.1%}")
print(f"recall {recall_score(y, flagged):.1%}")

# %% f1
import numpy as np
from sklearn.metrics import f1_score, recall_score

threshold = 0.8  # on screen
y = np.array([mark == "+" for mark in "++-+++-++++-------+-"])
scores = np.arange(975, 0, -50) / 1000
flagged = scores >= threshold
print(f"F1 {f1_score(y, flagged):.3f}")
# Specificity is the recall of the negatives.
print(f"specificity {recall_score(y, flagged, pos_label=False):.1%}")

# %% on_the_line
import numpy as np
from sklearn.metrics import precision_recall_curve, recall_score

threshold = 0.3  # on screen
y = np.array([mark == "+" for mark in "++-+++-++++-------+-"])
scores = np.arange(975, 0, -50) / 1000
print(f"recall {recall_score(y, scores >= threshold):.1%}")
_, recall, thresholds = precision_recall_curve(y, scores)
print("highest threshold", thresholds[recall[:-1] >= 0.8].max())

# %% every_threshold
import numpy as np
from sklearn.metrics import confusion_matrix, f1_score

y = np.array([mark == "+" for mark in "++-+++-++++-------+-"])
scores = np.arange(975, 0, -50) / 1000
for cut in np.arange(20, -1, -1) / 20:
    tn, fp, fn, tp = confusion_matrix(y, scores >= cut).ravel()
    print(f"{cut:.2f} {tp:2} {fp:2} {f1_score(y, scores >= cut):.2f}")
