from functools import cache
from urllib.parse import parse_qs

import pytest

from core.lessons.catalogue import Place
from core.study.links import config_from
from core.study.study import build_study


@cache
def trained(link):
    # Five folds of the digits are slow, and one tree gives the step the same kind of scores.
    quicker = "&model=tree" * ("digits" in link)
    return build_study(config_from(parse_qs(link + quicker))[0]).run


@pytest.fixture(scope="session")
def built():
    """A step's play, by its lesson's name and its number."""

    @cache
    def build(name, number):
        step = Place(name, number).step
        return step.build(*([step.points] if step.points else map(trained, step.runs)))

    return build
