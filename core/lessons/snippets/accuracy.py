# %% always_no
import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.metrics import accuracy_score, recall_score

positives = 60  # on screen
X, y = np.zeros((200, 1)), (np.arange(200) < positives).astype(int)
model = DummyClassifier(strategy="constant", constant=0).fit(X, y)
print(f"accuracy {accuracy_score(y, model.predict(X)):.1%}")
print(f"recall {recall_score(y, model.predict(X)):.1%}")

# %% bank
import numpy as np
from sklearn.metrics import accuracy_score, recall_score

# Caught, missed, false alarms and cleared, as the matrix has them.
counts = [774, 3457, 428, 31509]  # on screen
y = np.repeat([1, 1, 0, 0], counts)
flagged = np.repeat([1, 0, 1, 0], counts)
print(f"accuracy {accuracy_score(y, flagged):.1%}")
print(f"recall {recall_score(y, flagged):.1%}")
print(f"always no {accuracy_score(y, 0 * flagged):.1%}")

# %% leak
from sklearn.metrics import roc_auc_score
from thresholdlab import evaluate

# The data comes with Threshold Lab, so this needs it installed.
features = "Without duration"  # on screen
keep = ["duration"] if features == "With duration" else []
rows = evaluate("sample:bank", keep=keep).decisions()
rows = rows[rows["split"] == "tuning"]  # each was scored out of fold
auc = roc_auc_score(rows["subscribed"] == "yes", rows["score"])
print(f"AUC {auc:.3f}")

# %% duration
from thresholdlab.core.data.samples import load_sample

# The data comes with Threshold Lab, so this needs it installed.
minutes = 5  # on screen
calls = load_sample("bank").frame
these = calls[(calls["duration"] // 60).clip(upper=14) == minutes]
print((these["subscribed"] == "yes").sum(), "of", len(these))
