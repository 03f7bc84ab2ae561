# %% penalty
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

log_c = 4  # on screen
X, y = make_moons(60, noise=0.3, random_state=3)
X = (1.2 * (X - [0.5, 0.25])).clip([-2.3, -1.5], [2.3, 1.5])
powers = PolynomialFeatures(7, include_bias=False)
logistic = LogisticRegression(C=10**log_c, solver="newton-cholesky")
make_pipeline(powers, StandardScaler(), logistic).fit(X, y)
print(f"sum of squared weights {(logistic.coef_**2).sum():.2f}")

# %% paths
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from thresholdlab.core.data.samples import load_sample

# The data comes with Threshold Lab, so this needs it installed.
penalty = "L2"  # on screen
log_c = -2  # on screen
wines = load_sample("wine").frame
X, y = wines.drop(columns="quality"), wines["quality"] >= 6
r = {"L2": 0, "L1": 1, "Elastic net": 0.5}[penalty]
logistic = LogisticRegression(C=10**log_c, l1_ratio=r, solver="saga")
make_pipeline(StandardScaler(), logistic).fit(X, y)
print("keeps", (logistic.coef_ != 0).sum())

# %% validation
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

log_c = -2  # on screen
X, y = make_moons(60, noise=0.3, random_state=3)
X_new, y_new = make_moons(1000, noise=0.3, random_state=4)
edge = [-2.3, -1.5], [2.3, 1.5]
X, X_new = ((1.2 * (v - [0.5, 0.25])).clip(*edge) for v in (X, X_new))
powers = PolynomialFeatures(7, include_bias=False)
logistic = LogisticRegression(C=10**log_c, solver="newton-cholesky")
model = make_pipeline(powers, StandardScaler(), logistic).fit(X, y)
print(f"training accuracy {model.score(X, y):.1%}")
print(f"on new points {model.score(X_new, y_new):.1%}")

# %% five_folds
import numpy as np
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

done = 1  # on screen
X, y = make_moons(60, noise=0.3, random_state=3)
X = (1.2 * (X - [0.5, 0.25])).clip([-2.3, -1.5], [2.3, 1.5])
powers = PolynomialFeatures(7, include_bias=False)
logistic = LogisticRegression(solver="newton-cholesky")
model = make_pipeline(powers, StandardScaler(), logistic)
grid = {"logisticregression__C": np.logspace(-3, 4, 15)}
folds = StratifiedKFold(5, shuffle=True, random_state=0)
cv = list(folds.split(X, y))[:done]
search = GridSearchCV(model, grid, scoring="neg_log_loss", cv=cv)
losses = -search.fit(X, y).cv_results_["mean_test_score"]
best = float(f"{search.best_estimator_[-1].C:.2g}")
print(f"C {best:g}, loss {losses.min():.3f}")
