"""The Evidence page's findings, each worked out when first shown and kept while the decision stands."""

from dataclasses import dataclass
from functools import partial

from core.evidence.dossier import enquiries
from core.evidence.finding import QUESTIONS, Finding
from core.evidence.firmness import is_slow, rechoices_of, resampling_key
from core.evidence.rows import NEAREST, which_rows
from core.progress import Progress, unwatched
from core.scoring.bootstrap import ROUNDS, Rechoices
from core.study.assessment import Assessment
from core.study.study import Study
from pages.parts import widgets
from pages.parts.state import session, side_work

ON_TEST_ROWS = {"holding", "per_row", "comparison"}
# Above this the answers are worked out in the background, so that the page still opens at once.
MOST_ROWS_AT_ONCE = 40_000


@dataclass(frozen=True)
class Findings:
    study: Study
    assessment: Assessment

    @property
    def keys(self) -> list[str]:
        """Groups and models are always listed, if only to say what they need."""
        return [key for key in QUESTIONS if key != "per_row" or self.can_answer(key)]

    def can_answer(self, key: str) -> bool:
        return key == "rows" or key in enquiries(self.study, self.assessment, None)

    def uses_resampling(self, key: str) -> bool:
        return key == "firmness" or (key == "holding" and self.assessment.judged_part != "test")

    def offer_resampling(self) -> None:
        if is_slow(self.assessment):
            label = f"Resample the rows {ROUNDS:,} times"
            widgets.on_request(label, resampling_key(self.assessment), partial(rechoices_of, self.assessment))

    def get(self, keys: list[str]) -> dict[str, Finding]:
        """Those that are ready."""
        study, keys = self.study, list(filter(self.can_answer, keys))
        if ON_TEST_ROWS.intersection(keys):
            session.saw_test_rows()
        work = partial(rechoices_of, self.assessment)
        requested = side_work.on_request(resampling_key(self.assessment), "", work, begin=False)
        asked = ("findings", study.decision, tuple(run.key for run in study.rivals), requested is None)
        known: dict[str, Finding] = study.run.remember(asked, dict)

        def work_out(progress: Progress) -> dict[str, Finding]:
            for done, key in enumerate(keys):
                progress(done / len(keys), QUESTIONS[key])
                known[key] = known.get(key) or self._find(key, requested)
            return known

        if len(self.assessment.tuning.rows) <= MOST_ROWS_AT_ONCE or known.keys() >= set(keys):
            return work_out(unwatched)
        return widgets.on_request("Work out the answers", (asked, *keys), work_out, unasked=True) or dict(
            known
        )

    def _find(self, key: str, rechoices: Rechoices | None) -> Finding:
        if key == "rows":
            return which_rows(self.assessment, "tuning", NEAREST)
        if self.uses_resampling(key) and not is_slow(self.assessment):
            rechoices = rechoices_of(self.assessment)
        return enquiries(self.study, self.assessment, rechoices)[key]()
