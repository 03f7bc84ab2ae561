"""Every way to rebalance classes. To add one that imbalanced-learn has, list it here."""

from dataclasses import dataclass

from .parameters import Parameter

RATIO = Parameter("sampling_strategy", "Rare rows per common row", real=(1e-9, 1))
NEIGHBOURS = Parameter("k_neighbors", "Neighbours, k", whole=(1, 100))


@dataclass(frozen=True)
class Sampler:
    label: str
    parameters: tuple[Parameter, ...] = (RATIO, NEIGHBOURS)
    weighs_classes: bool = False
    adds: str | None = None  # a class of imblearn.over_sampling
    removes: str | None = None  # a class of imblearn.under_sampling: alone, or to clean up after `adds`
    neighbours_keyword: str = "k_neighbors"
    keeps_categories_whole: bool = False
    is_selective: bool = False  # it picks rows by their neighbours' classes, so Bayes' rule cannot undo it
    tries_classes_alone: bool = True  # where it gives up on them together

    @property
    def is_synthetic(self) -> bool:
        return NEIGHBOURS in self.parameters

    @property
    def takes_text(self) -> bool:
        return not (self.is_selective or self.keeps_categories_whole)

    @property
    def is_slow(self) -> bool:
        return self.is_selective or self.keeps_categories_whole

    @property
    def resamples(self) -> bool:
        return bool(self.adds or self.removes)


SAMPLERS = {
    "none": Sampler("no rebalancing", ()),
    "weights": Sampler("class weights", (RATIO,), weighs_classes=True),
    "over": Sampler("oversampling", (RATIO,), adds="RandomOverSampler"),
    "under": Sampler("undersampling", (RATIO,), removes="RandomUnderSampler"),
    "smote": Sampler("SMOTE", adds="SMOTE"),
    "smotenc": Sampler("SMOTE-NC", adds="SMOTE", keeps_categories_whole=True),
    "borderline": Sampler("Borderline-SMOTE", adds="BorderlineSMOTE", is_selective=True),
    "adasyn": Sampler("ADASYN", adds="ADASYN", neighbours_keyword="n_neighbors", is_selective=True),
    "smote-tomek": Sampler("SMOTE-Tomek", adds="SMOTE", removes="TomekLinks", is_selective=True),
    "smote-enn": Sampler("SMOTE-ENN", adds="SMOTE", removes="EditedNearestNeighbours", is_selective=True),
}
