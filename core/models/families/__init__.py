"""Every model family. To add one, write its file and list it here."""

from .additive import ADDITIVE
from .boosting import BOOSTING
from .linear import LOGISTIC, ONE_VS_ONE, ONE_VS_REST
from .trees import FOREST, TREE

FAMILIES = (LOGISTIC, ADDITIVE, ONE_VS_REST, ONE_VS_ONE, TREE, FOREST, BOOSTING)
MODELS = {family.name: family for family in FAMILIES}
