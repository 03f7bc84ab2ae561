# %% downhill
import numpy as np
from scipy.special import expit
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale

steps = 0  # on screen
random = np.random.RandomState(3)
x = random.uniform(4, 34, 60).round(1)
y = random.rand(60) < expit((x - 17) / 4.5)
X, w = np.column_stack([np.ones(60), scale(x)]), np.array([-2.5, -1.5])
for _ in range(steps):
    w -= 4 * (expit(X @ w) - y) @ X / 60
print(w.round(2), f"loss {log_loss(y, expit(X @ w)):.4f}")

# %% learning_rate
import numpy as np
from scipy.special import expit
from sklearn.preprocessing import scale

rate = 1  # on screen
steps = 24  # on screen
random = np.random.RandomState(3)
x = random.uniform(4, 34, 60).round(1)
y = random.rand(60) < expit((x - 17) / 4.5)
X, w = np.column_stack([np.ones(60), scale(x)]), np.array([-2.5, -1.5])
for _ in range(steps):
    w -= rate * (expit(X @ w) - y) @ X / 60
print(w.round(2))

# %% stochastic
import numpy as np
from scipy.special import expit
from sklearn.preprocessing import scale

read = 0  # on screen
random = np.random.RandomState(3)
x = random.uniform(4, 34, 60).round(1)
y = random.rand(60) < expit((x - 17) / 4.5)
X, w = np.column_stack([np.ones(60), scale(x)]), np.array([-2.5, -1.5])
shuffle = np.random.RandomState(0).permutation
order = np.concatenate([shuffle(60) for _ in range(4)])
for done, row in enumerate(order[:read]):
    w -= 0.7 / (1 + done // 60) * (expit(X[row] @ w) - y[row]) * X[row]
print(w.round(2))

# %% curvature
import numpy as np
from scipy.special import expit

steps = 0  # on screen
random = np.random.RandomState(3)
x = random.uniform(4, 34, 60).round(1)
y = random.rand(60) < expit((x - 17) / 4.5)
X, w = np.column_stack([np.ones(60), x / 10]), np.array([0, -0.3])
# LogisticRegression(solver="newton-cholesky") takes such steps.
for _ in range(steps):
    p = expit(X @ w)
    gradient, hessian = (p - y) @ X, (X.T * p * (1 - p)) @ X
    w -= np.linalg.solve(hessian, gradient)
print(w.round(2))

# %% standardising
import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

random = np.random.RandomState(3)
x = random.uniform(4, 34, 60).round(1)
y = random.rand(60) < expit((x - 17) / 4.5)
# In a Pipeline, the scaler learns from the training rows alone.
model = make_pipeline(StandardScaler(), LogisticRegression(C=np.inf))
p = model.fit(x[:, None], y).predict_proba(x[:, None])
print(f"the least loss {log_loss(y, p):.4f}")

# %% good_and_bad
from sklearn.datasets import make_circles
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

X, y = make_circles(120, noise=0.13, factor=0.45, random_state=1)
X_new, y_new = make_circles(1000, noise=0.13, factor=0.45, random_state=2)
for name, degree in ("rings", 1), ("with squares", 2):
    features = PolynomialFeatures(degree, include_bias=False)
    model = make_pipeline(features, LogisticRegression()).fit(1.2 * X, y)
    print(name, f"{model.score(1.2 * X_new, y_new):.0%}")
