"""The Evidence page's findings, each worked out when first shown and kept while the rule stands."""

from dataclasses import dataclass
from functools import partial

from core.cache import cached
from core.evidence.firmness import bootstrap_of, is_slow, resampling_key
from core.evidence.questions import ON_TEST_ROWS, checks, is_rechosen, is_shown
from core.evidence.rows import NEAREST, which_rows
from core.progress import Progress, unwatched
from core.rules.evaluation import BinaryEvaluation
from core.rules.finding import QUESTIONS, Finding
from core.scoring.bootstrap import ROUNDS, Bootstrap
from core.study.study import Study
from pages.parts import widgets
from pages.parts.state import session, side_work

ALWAYS_LISTED = {"current", "groups", "comparison"}  # if only to say what they need
# Above this the answers are worked out in the background, so that the page still opens at once.
MOST_ROWS_AT_ONCE = 40_000


@dataclass(frozen=True)
class Findings:
    study: Study
    evaluation: BinaryEvaluation

    @property
    def keys(self) -> list[str]:
        shown = [key for key in QUESTIONS if is_shown(self.study, key)]
        answered = [key for key in shown if self.can_answer(key)]
        return answered + [key for key in shown if key in ALWAYS_LISTED and key not in answered]

    def can_answer(self, key: str) -> bool:
        return key == "rows" or key in checks(self.study, self.evaluation, None)

    def uses_resampling(self, key: str) -> bool:
        needs_it = key == "firmness" or (key == "holding" and self.evaluation.judged_split != "test")
        return needs_it and is_rechosen(self.evaluation)

    def offer_resampling(self) -> None:
        if is_slow(self.evaluation):
            label = f"Resample the rows {ROUNDS:,} times"
            widgets.on_request(label, resampling_key(self.evaluation), partial(bootstrap_of, self.evaluation))

    def get(self, keys: list[str]) -> dict[str, Finding]:
        """Those that are ready."""
        study, keys = self.study, list(filter(self.can_answer, keys))
        if ON_TEST_ROWS.intersection(keys):
            session.saw_test_rows()
        work = partial(bootstrap_of, self.evaluation)
        requested = side_work.on_request(resampling_key(self.evaluation), "", work, begin=False)
        asked = (
            "findings",
            study.objective,
            study.config.report,
            tuple(run.key for run in study.rivals),
            requested is None,
        )
        known: dict[str, Finding] = cached(study.run, asked, dict)

        def work_out(progress: Progress) -> dict[str, Finding]:
            for done, key in enumerate(keys):
                progress(done / len(keys), QUESTIONS[key])
                known[key] = known.get(key) or self._find(key, requested)
            return known

        if len(self.evaluation.tuning.rows) <= MOST_ROWS_AT_ONCE or known.keys() >= set(keys):
            return work_out(unwatched)
        return widgets.on_request("Work out the answers", (asked, *keys), work_out, unasked=True) or dict(
            known
        )

    def _find(self, key: str, bootstrap: Bootstrap | None) -> Finding:
        if key == "rows":
            return which_rows(self.evaluation, "tuning", NEAREST)
        if self.uses_resampling(key) and not is_slow(self.evaluation):
            bootstrap = bootstrap_of(self.evaluation)
        return checks(self.study, self.evaluation, bootstrap)[key]()
