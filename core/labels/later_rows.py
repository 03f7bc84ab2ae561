"""A new file's rows, scored for each label, and whether each label's rule holds on them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from ..evidence.check.checking import Check, check_rows
from ..evidence.check.choosing_again import study_chosen_again
from ..evidence.holding.answers import reasons
from ..messages import Note
from ..study.more_files.new_rows import NewFile, NewRows, read_new_table, scored_rows, with_label_file
from ..study.more_files.second_file import SecondFile
from ..study.settings import with_values
from ..study.study import Study
from ..wording import capitalised, counted, quoted
from .label_set import MOST_LABELS, LabelSet, Studies, by_label, each_study, merged_notes, naming

ByLabel = Mapping[str, NewRows]


@dataclass(frozen=True, eq=False)
class LabelsCheck:
    """Each label's Check. Each already allows for the number of labels, by Bonferroni's correction."""

    labels: LabelSet
    checks: dict[str, Check]

    def with_verdict(self, verdict: str) -> list[str]:
        return [label for label, check in self.checks.items() if check.verdict == verdict]

    @property
    def name(self) -> str:
        return next(iter(self.checks.values())).name

    @property
    def verdict(self) -> str:
        return next(verdict for verdict in ("fails", "unsure", "holds") if self.with_verdict(verdict))

    @property
    def answer(self) -> str:
        failing, unsure, holding = map(self.with_verdict, ("fails", "unsure", "holds"))
        all_labels = counted(len(self.checks), "label")
        if failing:
            said = f"The rule fails on {self.name} for {len(failing)} of {all_labels}"
            said += f": {quoted(failing, MOST_LABELS)}."
        elif unsure:
            said = f"No label clearly fails on {self.name}."
            said += f" The rule holds for {len(holding)} of {all_labels}." if holding else ""
        else:
            said = f"The rule holds on {self.name} for all {all_labels}."
        if unsure:
            said += f" It is not sure for {quoted(unsure)}."
        if unlabelled := [label for label, check in self.checks.items() if not check.batch.has_labels]:
            which = "" if len(unlabelled) == len(self.checks) else f" for {quoted(unlabelled)}"
            said += f" There are no labels{which}, so only the scores were checked."
        return said

    @property
    def table(self) -> pd.DataFrame:
        """A row for each label, the failing ones first."""
        order = [label for verdict in ("fails", "unsure", "holds") for label in self.with_verdict(verdict)]
        judgements = {label: self.checks[label].judgement for label in order}
        rows = [[label, capitalised(reasons(each)), each.verdict] for label, each in judgements.items()]
        return pd.DataFrame(rows, columns=["Label", "Why", "Verdict"])

    @property
    def notes(self) -> tuple[Note, ...]:
        text = (
            f"The {len(self.checks)} labels share the chance of a false failure, so that with no drift at"
            " most one check in twenty fails."
        )
        notes = {label: check.notes for label, check in self.checks.items()}
        return (*merged_notes(notes), Note("many-labels", text))

    @property
    def has_other_choice(self) -> bool:
        return any(check.has_other_choice for check in self.checks.values())

    def study_again(self) -> LabelSet:
        """The studies of the new rows' scores, on one table that gains each label's columns in turn."""
        configs, table = {}, next(iter(self.checks.values())).table
        for label, check in self.checks.items():
            with naming(label):
                configs[label] = check.config_again(table)
            table = configs[label].table
        names = tuple(config.spec.target for config in configs.values())
        kept = tuple(sorted({name for config in configs.values() for name in config.spec.keep} - {*names}))
        shared = {"label_set": names, "keep": kept, "drop": tuple(table.frame.columns.drop([*names, *kept]))}

        def again(study: Study) -> Study:
            config = replace(configs[study.run.spec.target], source=table)
            return study_chosen_again(study, with_values(config, shared))

        return LabelSet(dict(zip(names, self.labels.map(again).values(), strict=True))).settled()


AnyCheck = Check | LabelsCheck


def read_new_rows(studies: Studies, file: SecondFile) -> ByLabel:
    """The file, read once and scored for each label."""
    table = read_new_table(each_study(studies), file)
    return by_label(studies, lambda study: scored_rows(study, table))


def check_each(studies: Studies, check: Callable[[Study], Check]) -> AnyCheck:
    return check(studies) if isinstance(studies, Study) else LabelsCheck(studies, studies.map(check))


def check_file(
    studies: Studies, file: NewFile, period: str | None = None, scored: ByLabel | None = None
) -> AnyCheck:
    new = scored or read_new_rows(studies, file.rows)

    def check(study: Study) -> Check:
        label = study.run.spec.target
        return check_rows(study, with_label_file(study, new[label], file), period, file.targets.get(label))

    return check_each(studies, check)
