# %% questions
from sklearn.datasets import make_moons
from sklearn.tree import DecisionTreeClassifier, export_text

questions = 1  # on screen
X, y = make_moons(200, noise=0.2, random_state=3)
X = (1.2 * (X - [0.5, 0.25])).clip([-2.3, -1.5], [2.3, 1.5])
y[::10] ^= 1  # every tenth label is wrong
limits = {"max_leaf_nodes": questions + 1, "max_depth": 4}
tree = DecisionTreeClassifier(**limits, random_state=0).fit(X, y)
names = {"feature_names": ["x1", "x2"], "class_names": ["blue", "orange"]}
print(export_text(tree, **names))
print(f"right on {tree.score(X, y):.1%}")

# %% depth
from sklearn.datasets import make_moons
from sklearn.tree import DecisionTreeClassifier

depth = 1  # on screen
data = []
for n, seed in (200, 3), (2000, 6):
    X, y = make_moons(n, noise=0.2, random_state=seed)
    X = (1.2 * (X - [0.5, 0.25])).clip([-2.3, -1.5], [2.3, 1.5])
    y[::10] ^= 1  # every tenth label is wrong
    data.append((X, y))
training, new = data
tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
tree.fit(*training)
print(f"training {tree.score(*training):.1%}, new {tree.score(*new):.1%}")

# %% forest
from sklearn.datasets import make_moons
from sklearn.ensemble import RandomForestClassifier

trees = 1  # on screen
data = []
for n, seed in (200, 3), (2000, 6):
    X, y = make_moons(n, noise=0.2, random_state=seed)
    X = (1.2 * (X - [0.5, 0.25])).clip([-2.3, -1.5], [2.3, 1.5])
    y[::10] ^= 1  # every tenth label is wrong
    data.append((X, y))
training, new = data
forest = RandomForestClassifier(trees, random_state=0).fit(*training)
print(f"the newest tree {forest.estimators_[-1].score(*new):.1%}")
print(f"the forest {forest.score(*new):.1%}")

# %% slant
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

tilt = 21  # on screen
across = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
corners = [-2.3, -1.5], [2.3, 1.5]
X = np.random.RandomState(1).uniform(*corners, (100, 2))
X_new = np.random.RandomState(2).uniform(*corners, (2000, 2))
tree = DecisionTreeClassifier(random_state=0)
for name, model in ("tree", tree), ("line", LogisticRegression(C=100)):
    model.fit(X, X @ across > 0)
    print(name, f"{model.score(X_new, X_new @ across > 0):.1%}")
