// Decides rows from a rule file, as docs/exports.md says. Standard input has the rule and the rows.
function decide(rule, row) {
  const reaches = (score, cut) => (rule.direction === ">=" ? score >= cut : score <= cut);
  if (rule.classes) {
    const expected = (k) => rule.class_costs.reduce((sum, costs, truth) => sum + costs[k] * row.scores[truth], 0);
    const merits = row.scores.map((p, k) => (rule.class_costs ? -expected(k) : rule.direction === ">=" ? p : -p));
    const best = merits.indexOf(Math.max(...merits));
    const confidence = rule.confidence_of === "top" ? Math.max(...row.scores) : row.scores[best];
    const least = rule.min_confidences ? (rule.min_confidences[rule.classes[best]] ?? Infinity) : rule.min_confidence;
    return confidence < (least ?? -Infinity) ? rule.passed : rule.classes[best];
  }
  let score = row.score;
  if (rule.expected_saving) {
    const { costs, score_is_of_negative } = rule.expected_saving;
    const cost = ({ factor, column, plus }) => (column ? factor * row.cells[column] : 0) + plus;
    const p = score_is_of_negative ? 1 - score : score;
    score = p * (cost(costs.fn) - cost(costs.tp)) - (1 - p) * (cost(costs.fp) - cost(costs.tn));
  }
  const own = new Map(Object.entries(rule.thresholds ?? {})).get(String(row.cells[rule.segment_column]));
  if (reaches(score, own ?? rule.threshold)) return rule.positive;
  return "review_threshold" in rule && reaches(score, rule.review_threshold) ? rule.passed : rule.negative;
}

const { rule, rows } = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(rows.map((row) => decide(rule, row))));
