# %% one_at_a_time
import numpy as np
from sklearn.datasets import make_blobs
from sklearn.neighbors import NearestNeighbors

count = 1  # on screen
blobs = {"centers": [(-0.45, -0.1), (0.7, 0.25)], "cluster_std": 0.55}
X, y = make_blobs([108, 12], **blobs, random_state=6)
rare, random = X[y == 1].clip(max=[2.3, 1.5]), np.random.RandomState(1)
_, nearest = NearestNeighbors(n_neighbors=5).fit(rare).kneighbors()
for row in random.randint(12, size=60)[:count]:
    partner = rare[random.choice(nearest[row])]
    new = rare[row] + round(random.rand(), 2) * (partner - rare[row])
print(new.round(2))

# %% samplers
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score, roc_auc_score

blobs = {"centers": [(-0.45, -0.1), (0.7, 0.25)], "cluster_std": 0.55}
X, y = make_blobs([180, 20], **blobs, random_state=2)
X_new, y_new = make_blobs([4500, 500], **blobs, random_state=3)
X, X_new = (each.clip([-2.3, -1.5], [2.3, 1.5]) for each in (X, X_new))
for sampler in None, SMOTE(random_state=0):
    model = make_pipeline(sampler, LogisticRegression()).fit(X, y)
    p = model.predict_proba(X_new)[:, 1]
    print(f"recall {recall_score(y_new, p >= 0.5):.0%}")
    print(f"AUC {roc_auc_score(y_new, p):.3f}")

# %% rival
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.model_selection import FixedThresholdClassifier

cut = 0.5  # on screen
blobs = {"centers": [(-0.45, -0.1), (0.7, 0.25)], "cluster_std": 0.55}
X, y = make_blobs([180, 20], **blobs, random_state=2)
X_new, y_new = make_blobs([4500, 500], **blobs, random_state=3)
X, X_new = (each.clip([-2.3, -1.5], [2.3, 1.5]) for each in (X, X_new))
model = FixedThresholdClassifier(LogisticRegression(), threshold=cut)
flagged = model.fit(X, y).predict(X_new)
print(f"recall {recall_score(y_new, flagged):.1%}")

# %% before_the_split
import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

ratio = 0.4  # on screen
X = np.random.RandomState(3).uniform([-2.3, -1.5], [2.3, 1.5], (400, 2))
y = (np.arange(400) < 40).astype(int)
smote = SMOTE(sampling_strategy=ratio, random_state=0)
knn = KNeighborsClassifier(3)
folds = StratifiedKFold(5, shuffle=True, random_state=0)
how = {"cv": folds, "method": "predict_proba"}
X_more, y_more = smote.fit_resample(X, y)
wrong = cross_val_predict(knn, X_more, y_more, **how)
right = cross_val_predict(make_pipeline(smote, knn), X, y, **how)
print(f"SMOTE, then split {roc_auc_score(y_more, wrong[:, 1]):.2f}")
print(f"split first {roc_auc_score(y, right[:, 1]):.2f}")
