# %% probabilities
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression

x1 = 0.2  # on screen
centres = [(-0.75, -0.3), (0.75, 0.3)]
blobs = {"centers": centres, "cluster_std": 0.55}
X, y = make_blobs([60, 60], **blobs, random_state=1)
model = LogisticRegression().fit(X.clip([-2.3, -1.5], [2.3, 1.5]), y)
print(["blue", "orange"][model.predict([[x1, 0]])[0]])
print(f"{model.predict_proba([[x1, 0]])[0, 1]:.3f}")

# %% boundaries
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

shape = "Moons"  # on screen
blobs = {"centers": [(-0.75, -0.3), (0.75, 0.3)], "cluster_std": 0.55}
data = []
for n, seed in (120, 1), (1000, 2):
    if shape == "Moons":
        X, y = make_moons(n, noise=0.2, random_state=seed)
        X = 1.2 * (X - [0.5, 0.25])
    elif shape == "Circles":
        X, y = make_circles(n, noise=0.13, factor=0.45, random_state=seed)
        X = 1.2 * X
    else:
        X, y = make_blobs([n // 2] * 2, **blobs, random_state=seed)
    data.append((X.clip([-2.3, -1.5], [2.3, 1.5]), y))
for model in LogisticRegression(), SVC():
    print(model, f"{model.fit(*data[0]).score(*data[1]):.0%}")

# %% one_point
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

# The points as given, before you move any.
X, y = make_moons(50, noise=0.15, random_state=1)
X = 1.2 * (X - [0.5, 0.25])
for model in LogisticRegression(), DecisionTreeClassifier():
    print(model, f"{model.fit(X, y).score(X, y):.0%}")
