"""A study as one file: a zip of JSON, arrays and Parquet, with no pickle. docs/study-format.md defines it."""

from .loading import is_study, read_studies, read_study
from .manifest import SUFFIX
from .saving import study_bytes

__all__ = ["SUFFIX", "is_study", "read_studies", "read_study", "study_bytes"]
