"""Every model family. To add one, write its file and list it here."""

from .boosting import BOOSTING
from .linear import LOGISTIC, ONE_VS_ONE, ONE_VS_REST
from .trees import FOREST, TREE

MODELS = {family.name: family for family in (LOGISTIC, ONE_VS_REST, ONE_VS_ONE, TREE, FOREST, BOOSTING)}
