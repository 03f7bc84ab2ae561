# %% one_case
from sklearn.metrics import log_loss, zero_one_loss

p = 0.3  # on screen
truth = [1]
print(f"zero-one loss {zero_one_loss(truth, [p >= 0.5]):.0f}")
print(f"log loss {log_loss(truth, [p], labels=[0, 1]):.3f}")

# %% staircase
import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, zero_one_loss

middle = 33  # on screen
x = np.array([8, 12, 15, 18, 21, 23, 27, 31])
y = np.array([0, 0, 1, 0, 1, 0, 1, 1])
model = LogisticRegression(C=np.inf, tol=1e-10).fit(x[:, None], y)
p = expit(model.coef_[0, 0] * (x - middle))
print(f"zero-one loss {zero_one_loss(y, p >= 0.5):.3f}")
print(f"log loss {log_loss(y, p):.3f}")

# %% likelihood
import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

slope = 0.6  # on screen
x = np.array([8, 12, 15, 18, 21, 23, 27, 31])
y = np.array([0, 0, 1, 0, 1, 0, 1, 1])
model = LogisticRegression(C=np.inf, tol=1e-10).fit(x[:, None], y)
middle = -model.intercept_[0] / model.coef_[0, 0]
p = expit(slope * (x - middle))
print(f"likelihood {np.where(y, p, 1 - p).prod():.4f}")
print(f"log loss {log_loss(y, p):.3f}")
