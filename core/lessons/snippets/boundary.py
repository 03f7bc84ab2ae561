# %% weights
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression

w1 = 1  # on screen
w2 = -5  # on screen
centres = [(1, 1.5), (0, 0.5)]
X, y = make_blobs(200, centers=centres, cluster_std=0.3, random_state=42)
model = LogisticRegression().fit(X, y)
model.coef_[0] = w1, w2  # yours, in place of the fitted weights
print(f"intercept {model.intercept_[0]:.2f}")
print("wrong", (model.predict(X) != y).sum())

# %% threshold
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix

threshold = 0.5  # on screen
centres = [(1, 1.5), (0, 0.5)]
X, y = make_blobs(200, centers=centres, cluster_std=0.3, random_state=42)
p = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
tn, fp, fn, tp = confusion_matrix(y, p >= threshold).ravel()
print(f"caught {tp}, missed {fn}, false alarms {fp}, cleared {tn}")

# %% probe
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

x1 = 0  # on screen
x2 = 0  # on screen
centres = [(1, 1.5), (0, 0.5)]
X, y = make_blobs(200, centers=centres, cluster_std=0.3, random_state=42)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=42)
model = LogisticRegression().fit(X_train, y_train)
print(f"p {model.predict_proba([[x1, x2]])[0, 1]:.3f}")
print(f"training accuracy {model.score(X_train, y_train):.0%}")
print(f"test accuracy {model.score(X_test, y_test):.0%}")

# %% refit
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression

# The points as given, before you move any.
centres = [(1, 1.5), (0, 0.5)]
X, y = make_blobs(200, centers=centres, cluster_std=0.3, random_state=42)
model = LogisticRegression().fit(X[:24], y[:24])
print(f"intercept {model.intercept_[0]:.2f}")
print("weights", model.coef_[0].round(2))
