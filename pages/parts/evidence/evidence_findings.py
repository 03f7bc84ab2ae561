"""The Evidence page's findings, each worked out when first shown and kept while the rule stands."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from core.cache import cached
from core.evidence import firmness, generalisation, groups, rivals, rows, rule_in_use
from core.evidence.questions import answers, is_chosen_again, is_shown
from core.progress import Progress, unwatched
from core.rules.evaluation import BinaryEvaluation
from core.rules.finding import Answers, Finding, Question
from core.scoring.choosing.bootstrap import Bootstrap
from core.study.study import Study
from pages.parts import widgets
from pages.parts.state import session, side_work

ALWAYS_LISTED = (rule_in_use.QUESTION, groups.QUESTION, rivals.QUESTION)  # if only to say what they need
# Above this the answers are worked out in the background, so that the page still opens at once.
MOST_ROWS_AT_ONCE = 40_000


@dataclass(frozen=True)
class Findings:
    study: Study
    evaluation: BinaryEvaluation

    @cached_property
    def answered(self) -> list[Question]:
        return [question for question in self._answers(None) if is_shown(self.study, question)]

    @property
    def questions(self) -> list[Question]:
        return list(dict.fromkeys([*self.answered, *ALWAYS_LISTED]))

    def uses_resampling(self, question: Question) -> bool:
        has_no_test = self.evaluation.judged_split != "test"
        needs_it = question is firmness.QUESTION or (question is generalisation.QUESTION and has_no_test)
        return needs_it and is_chosen_again(self.evaluation)

    def offer_resampling(self) -> None:
        if firmness.is_slow(self.evaluation):
            label = f"Resample the rows {firmness.rounds_for(self.evaluation):,} times"
            key = firmness.resampling_key(self.evaluation)
            widgets.on_request(label, key, partial(firmness.bootstrap_of, self.evaluation))

    def get(self, questions: list[Question], **asked: Any) -> dict[Question, Finding]:
        """Those that are ready. `asked` is passed to each answer, as with the rows to show."""
        study, evaluation = self.study, self.evaluation
        questions = [question for question in questions if question in self.answered]
        work = partial(firmness.bootstrap_of, evaluation)
        requested = side_work.on_request(firmness.resampling_key(evaluation), "", work, begin=False)
        state = (study.objective, study.config.report, study.current_on, *(run.key for run in study.rivals))
        key = ("findings", *state, requested is None, *asked.items())
        known: dict[Question, Finding] = cached(study.run, key, dict)

        def work_out(progress: Progress) -> dict[Question, Finding]:
            for done, question in enumerate(questions):
                progress(done / len(questions), question.text)
                known[question] = known.get(question) or self._find(question, requested, asked)
            return known

        if len(evaluation.tuning.rows) <= MOST_ROWS_AT_ONCE or known.keys() >= set(questions):
            work_out(unwatched)
        else:
            widgets.on_request("Work out the answers", (key, *questions), work_out, unasked=True)
        ready = {question: known[question] for question in questions if question in known}
        if any(finding.judged_on in ("test", "both") for finding in ready.values()):
            session.saw_test_rows()
        return ready

    def _answers(self, bootstrap: Bootstrap | None) -> Answers:
        return answers(self.study, self.evaluation, bootstrap) | {
            rows.QUESTION: partial(rows.which_rows, self.evaluation)
        }

    def _find(self, question: Question, bootstrap: Bootstrap | None, asked: dict[str, Any]) -> Finding:
        if self.uses_resampling(question) and not firmness.is_slow(self.evaluation):
            bootstrap = firmness.bootstrap_of(self.evaluation)
        finding = self._answers(bootstrap)[question](**asked)
        # A verdict rests on the test rows, where there are any.
        is_aside = asked.get("split", self.evaluation.judged_split) != self.evaluation.judged_split
        return replace(finding, verdict=None) if is_aside else finding
