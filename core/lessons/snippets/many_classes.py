# %% to_probabilities
import numpy as np
from scipy.special import softmax

third = 3  # on screen
z = np.array([1, 2, third])
print("by hand", *(f"{p:.3f}" for p in np.exp(z) / np.exp(z).sum()))
# predict_proba is the softmax of decision_function.
print("softmax", *(f"{p:.3f}" for p in softmax(z)))

# %% its_loss
from sklearn.metrics import log_loss

p = 0.6  # on screen
chances = [0.75 * (1 - p), p, 0.25 * (1 - p)]
loss = log_loss(["B"], [chances], labels=["A", "B", "C"])
print(f"cross-entropy {loss:.4f}")

# %% strategies
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

# The points as given, before you move any.
centres = [(-1.3, -0.55), (0, 0.65), (1.3, -0.55)]
blobs = {"centers": centres, "cluster_std": 0.42}
X, y = make_blobs([15] * 3, **blobs, random_state=2)
one = LogisticRegression()  # softmax, where there are several classes
for model in one, OneVsRestClassifier(one), OneVsOneClassifier(one):
    print(type(model).__name__, f"{model.fit(X, y).score(X, y):.0%}")

# %% averages
import numpy as np
from sklearn.metrics import accuracy_score, recall_score

caught = 19  # on screen
counts = [475, 25, 24, 456, 20 - caught, caught]
truth = np.repeat(["A", "A", "B", "B", "rare", "rare"], counts)
said = np.repeat(["A", "B", "A", "B", "A", "rare"], counts)
for how in "micro", "macro":
    print(how, f"{recall_score(truth, said, average=how):.3f}")
print(f"accuracy {accuracy_score(truth, said):.3f}")

# %% digits
import numpy as np
from sklearn.metrics import confusion_matrix
from thresholdlab import evaluate

# The data comes with Threshold Lab, so this needs it installed.
rank = 0  # on screen
rows = evaluate("sample:digits").decisions().query("split == 'tuning'")
truth, said = rows["digit"].astype(int), rows["decision"].astype(int)
matrix = confusion_matrix(truth, said)
both_ways = np.triu(matrix + matrix.T, 1).ravel()
a, b = divmod(np.argsort(-both_ways, kind="stable")[rank], 10)
print(f"{a}, read as {b}: {matrix[a, b]}")
print(f"{b}, read as {a}: {matrix[b, a]}")
