# %% straight_line
from sklearn.linear_model import LinearRegression

today = 20  # on screen
temperatures = [[10], [15], [20], [25], [30]]
biked = [0, 0, 1, 1, 1]
line = LinearRegression().fit(temperatures, biked)
print(f"prediction {line.predict([[today]])[0]:.2f}")

# %% outlier
from sklearn.linear_model import LinearRegression, LogisticRegression

hottest = 30  # on screen
X, y = [[10], [15], [20], [25], [hottest]], [0, 0, 1, 1, 1]
line = LinearRegression().fit(X, y)
curve = LogisticRegression().fit(X, y)
# Where each of them passes one half.
print(f"line {(0.5 - line.intercept_) / line.coef_[0]:.1f}")
print(f"sigmoid {-curve.intercept_[0] / curve.coef_[0, 0]:.1f}")

# %% slope
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

slope = 0.2  # on screen
X, y = [[10], [15], [20], [25], [30]], [0, 0, 1, 1, 1]
model = LogisticRegression().fit(X, y)
# Keep the place where the fitted curve passes one half.
middle = -model.intercept_[0] / model.coef_[0, 0]
z = slope * (20 - middle)
print(f"z {z:.2f}, p {expit(z):.3f}")

# %% odds
from sklearn.linear_model import LogisticRegression

today = 20  # on screen
X, y = [[10], [15], [20], [25], [30]], [0, 0, 1, 1, 1]
model = LogisticRegression().fit(X, y)
days = [[today], [today + 1]]
z = model.decision_function(days)
p = model.predict_proba(days)[:, 1]
odds = p / (1 - p)
print(f"z {z[0]:.2f}, p {p[0]:.3f}")
print(f"a degree multiplies the odds by {odds[1] / odds[0]:.2f}")
