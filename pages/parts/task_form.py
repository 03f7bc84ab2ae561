"""The Data page's second step: the label, the features or scores, and the split."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.data.labels import default_positive, label_counts
from core.data.limits import MAX_CLASSES
from core.data.roles import feature_roles, likely_score_columns
from core.data.task import Problem, Task
from core.messages import InputError
from core.study.decision import Decision
from core.study.study import Setup

from . import draft as drafts

TRAIN, OWN = "Train a model", "I already have scores"
SPLITS = {
    None: "At random",
    "split_column": "By my train/test column",
    "split_group": "By group",
    "split_time": "By time",
}


class TaskForm:
    """Each widget revises the draft as it changes, and the page is then drawn from the draft."""

    def __init__(self, setup: Setup, edition: int) -> None:
        self.setup, self.task, self.edition = setup, setup.task, edition
        self.columns = list(setup.table.frame)
        self.numbers = [
            name
            for name, rule in setup.table.rules.items()
            if rule.kind == "number" and name != setup.task.target
        ]

    def change(self, **changes: Any) -> None:
        drafts.revise(replace(self.setup, task=replace(self.task, **changes)), afresh=True)

    def _hook(self, name: str, react: Any) -> dict[str, Any]:
        key = f"task-{name}-{self.edition}"
        return {"key": key, "on_change": lambda: react(st.session_state[key])}

    def _column(self, label: str, field: str, options: list[str], **more: Any) -> None:
        value = getattr(self.task, field)
        hook = self._hook(field, lambda chosen: self.change(**{field: chosen}))
        st.selectbox(
            label,
            [None, *options],
            options.index(value) + 1 if value in options else 0,
            lambda name: name or "—",
            **hook,
            **more,
        )

    def mode(self) -> None:
        def use(mode: str) -> None:
            scores = (
                [*likely_score_columns(self.setup.table, self.task.target), *self.numbers][:1]
                if mode == OWN
                else []
            )
            self.change(
                scores=tuple(scores),
                class_scores=(),
                lower_is_positive=False,
                split_column=None,
                split_time=None,
            )

        options = [TRAIN, OWN] if self.numbers else [TRAIN]
        default = OWN if self.task.has_own_scores else TRAIN
        st.segmented_control(
            "Scores",
            options,
            default=default,
            required=True,
            label_visibility="collapsed",
            **self._hook("mode", use),
        )

    def target(self) -> None:
        def use(target: str) -> None:
            task = Task(
                target, scores=tuple(name for name in self.task.scores if name != target), seed=self.task.seed
            )
            drafts.revise(replace(self.setup, task=task, decision=Decision()), afresh=True)

        st.selectbox(
            "Target", self.columns, self.columns.index(self.task.target), **self._hook("target", use)
        )

    def positive(self, problem: Problem) -> str | None:
        def use(label: str | None) -> None:
            drafts.revise(replace(self.setup, decision=replace(self.setup.decision, positive=label)))

        needs_one = len(problem.classes) == 2 or self.task.scores
        options: list[str | None] = [*([] if needs_one else [None]), *problem.classes]
        chosen = self.setup.decision.positive
        index = options.index(
            chosen
            if chosen and chosen in options
            else default_positive(problem) or options[-1 if needs_one else 0]
        )
        return st.selectbox(
            "Positive class",
            options,
            index,
            lambda label: "All classes" if label is None else label,
            **self._hook("positive", use),
        )

    def features(self) -> None:
        in_use, left_out = feature_roles(self.setup.table, self.setup.full_task)

        def leave_out(chosen: list[str]) -> None:
            added, restored = (
                [n for n in chosen if n not in left_out],
                [n for n in left_out if n not in chosen],
            )
            self.change(
                drop=(*(name for name in self.task.drop if name not in restored), *added),
                keep=(*(name for name in self.task.keep if name not in added), *restored),
            )

        options = [name for name in self.columns if name in in_use or name in left_out]
        st.multiselect(
            "Left out of the features",
            options,
            list(left_out),
            placeholder="None",
            **self._hook("left-out", leave_out),
        )

    def scores(self, problem: Problem | None) -> None:
        if not self.task.class_scores:
            hook = self._hook("scores", lambda chosen: self.change(scores=tuple(chosen) or self.task.scores))
            st.multiselect(
                "Score columns: the first is judged, and any others are compared with it",
                self.numbers,
                [n for n in self.task.scores if n in self.numbers],
                **hook,
            )
        st.checkbox(
            "Low scores mean the positive class",
            self.task.lower_is_positive,
            **self._hook("flip", lambda on: self.change(lower_is_positive=on)),
        )
        classes = problem.classes if problem else tuple(label for label, _ in self.task.class_scores)
        if len(classes) > 2:
            self._class_scores(classes)

    def _class_scores(self, classes: tuple[str, ...]) -> None:
        def use(is_on: bool) -> None:
            named = [
                next(
                    (n for n in self.numbers if n.casefold().endswith(c.casefold())),
                    self.numbers[i % len(self.numbers)],
                )
                for i, c in enumerate(classes)
            ]
            task = replace(
                self.task,
                scores=() if is_on else tuple(named[:1]),
                class_scores=tuple(zip(classes, named, strict=True)) if is_on else (),
            )
            drafts.revise(replace(self.setup, task=task, decision=Decision()), afresh=True)

        if st.checkbox(
            "I have a score column for each class", bool(self.task.class_scores), **self._hook("each", use)
        ):
            self._pairs("class_scores", "Score column", dict(self.task.class_scores), self.numbers)

    def _pairs(self, field: str, heading: str, pairs: dict[str, str], options: list[str]) -> None:
        def use(edit: dict[str, Any]) -> None:
            changed = {list(pairs)[int(row)]: cells[heading] for row, cells in edit["edited_rows"].items()}
            self.change(
                **{
                    field: tuple(
                        pair
                        for pair in {**pairs, **changed}.items()
                        if field != "merge" or pair[0] != pair[1]
                    )
                }
            )

        config = {heading: st.column_config.SelectboxColumn(options=options, required=True)}
        st.data_editor(
            {"Class": list(pairs), heading: list(pairs.values())},
            disabled=["Class"],
            column_config=config,
            **self._hook(field, use),
        )

    def split_and_weights(self) -> None:
        others = [name for name in self.columns if name != self.task.target]
        left, right = st.columns(2)
        with left:
            if self.task.has_own_scores:
                self._column("Group, such as a customer", "split_group", others)
            else:
                self._split(others)
        with right:
            self._column(
                "Sampling weight of each row", "weight", self.numbers, disabled=self.task.count is not None
            )
            self._column(
                "Count, where a row stands for many",
                "count",
                self.numbers,
                disabled=self.task.weight is not None,
            )
        left.number_input(
            "Seed", 0, 2**32 - 1, self.task.seed, **self._hook("seed", lambda seed: self.change(seed=seed))
        )

    def _split(self, columns: list[str]) -> None:
        fields = [field for field in SPLITS if field]
        in_force = next((field for field in fields if getattr(self.task, field)), None)
        ways, key = list(SPLITS), f"task-split-{self.edition}"
        way = st.selectbox(
            "Split",
            ways,
            ways.index(in_force),
            lambda field: SPLITS[field],
            key,
            on_change=lambda: None if st.session_state[key] else self.change(**dict.fromkeys(fields)),
        )
        if way:
            hook = self._hook(
                f"by-{way}", lambda column: self.change(**{**dict.fromkeys(fields), way: column})
            )
            column = getattr(self.task, way)
            st.selectbox(
                "Column to split by", columns, columns.index(column) if column in columns else None, **hook
            )

    def mend_label(self, refusal: InputError | None) -> None:
        """Ways to make classes out of a label that is not yet usable."""
        table, task = self.setup.table, self.task
        if task.blank_is_no or (refusal and refusal.code == "label-or-blank"):
            st.checkbox(
                "Blank means no",
                task.blank_is_no,
                **self._hook("blank", lambda on: self.change(blank_is_no=on)),
            )
        if table.rules[task.target].kind == "number":
            hook = self._hook(
                "cut", lambda value: self.change(cut_at=value, merge=(), skip_classes=(), class_order=())
            )
            st.number_input(
                "Cut into two classes at",
                value=task.cut_at,
                format="%g",
                placeholder="Values from here up are one class",
                **hook,
            )
        if task.cut_at is not None or table.frame[task.target].nunique() > 5 * MAX_CLASSES:
            return
        labels = list(label_counts(table, task.target))
        if len(labels) > 2:
            hook = self._hook("skip", lambda chosen: self.change(skip_classes=tuple(chosen), class_order=()))
            st.multiselect(
                "Leave out these classes",
                labels,
                [label for label in task.skip_classes if label in labels],
                **hook,
            )
            self._pairs(
                "merge", "Counts as", {label: dict(task.merge).get(label, label) for label in labels}, labels
            )
