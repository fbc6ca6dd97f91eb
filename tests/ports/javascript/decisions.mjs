// SPEC.md's "All-Pairs", "Ties" and "Decisions": from one row's margins to its winner.

import { checkLength, checkNumbers, checkOption, checkSeed, refuse } from "./checks.mjs";
import { checkCode, classPairs } from "./codes.mjs";
import {
  DECODINGS, LOSSES, best, chooseDecoder, distance, duelsWon, nearest,
} from "./decoders.mjs";
import { dot, draw, falling, pick, range, rowSeed, sign, stream, zeros } from "./numbers.mjs";

export const METHODS = ["ova", "ovo", "ecoc"];

const POLICIES = [
  "lowest", "highest", "prior", "confidence", "head_to_head", "random", "abstain", "error",
];

// What classes i and j of a pair gain from a margin of zero.
const ZERO_WINS = { second: [0, 1], first: [1, 0], half: [0.5, 0.5], none: [0, 0] };

/** [decide.one_vs_all] */
export function decideOneVsAll({ margins, features, ...options }) {
  checkNumbers("margins", margins, { infinite: true });
  if (margins.length < 2) refuse("one-class", "there is only one margin");
  return decide(checkRule("ova", margins.length, options), margins, checkFeatures(features));
}

/** [decide.all_pairs] */
export function decideAllPairs({ margins, features, ...options }) {
  checkNumbers("margins", margins, { infinite: true });
  const K = Math.ceil(Math.sqrt(2 * margins.length));
  checkLength("margins", margins, (K * (K - 1)) / 2);
  return decide(checkRule("ovo", K, options), margins, checkFeatures(features));
}

/** [decide.ecoc] */
export function decideEcoc({ margins, features, ...options }) {
  const code = checkCode(options.code);
  checkLength("margins", checkNumbers("margins", margins, { infinite: true }), code[0].length);
  return decide(checkRule("ecoc", code.length, options), margins, checkFeatures(features));
}

/** [decide.options] The rule for K classes. Its code, if any, has been checked. */
export function checkRule(method, K, options) {
  const { tie_break = "lowest", outputs = "margin", zero = "second" } = options;
  const { code = null, decoding = "auto", loss = "hinge", priors = null } = options;
  checkOption("method", method, METHODS);
  checkOption("tie_break", tie_break, POLICIES);
  checkOption("outputs", outputs, ["margin", "sign"]);
  checkOption("zero", zero, Object.keys(ZERO_WINS));
  checkOption("decoding", decoding, DECODINGS);
  checkOption("loss", loss, Object.keys(LOSSES));
  if (priors !== null) checkLength("priors", checkNumbers("priors", priors), K);
  else if (tie_break === "prior") refuse("bad-value", "the policy prior needs priors");
  return {
    method, K, outputs, zero, code, loss, priors,
    policy: tie_break,
    decoding: code === null ? decoding : chooseDecoder(code, decoding),
    seed: checkSeed(options.seed),
  };
}

/** [decide.row], with the scores of [decide.standing] and [decide.ranking]. */
export function decide(rule, margins, features) {
  const outputs = seenOutputs(rule, margins);
  const { tied, scores } = standing(rule, outputs);
  const winner = settle(rule, tied, outputs, features);
  const evidence =
    rule.method === "ecoc"
      ? rule.code.map((row) => distance(row, outputs, rule.decoding, rule.loss))
      : scores;
  return { winner, tied, evidence, scores, ranking: rankClasses(winner, tied, scores) };
}

/** [decide.outputs] */
function seenOutputs(rule, margins) {
  if (rule.outputs === "sign") return margins.map(sign);
  if (rule.method === "ecoc" && checkNumbers("margins", margins).some((f) => Math.abs(f) > 1e300)) {
    refuse("overflow", "a margin is above 1e300");
  }
  return margins;
}

/** [decide.standing] */
function standing(rule, outputs) {
  if (rule.method === "ova") return best(outputs);
  if (rule.method === "ovo") return best(countWins(rule.K, outputs, rule.zero));
  return nearest(rule.code, outputs, rule.decoding, rule.loss);
}

/** [decide.settle] and [ties.break] */
function settle(rule, tied, outputs, features) {
  if (tied.length === 1) return tied[0];
  switch (rule.policy) {
    case "lowest":
      return tied[0];
    case "highest":
      return tied.at(-1);
    case "random":
      return tied[draw(tied.length, stream(rowSeed(rule.seed, features)))];
    case "abstain":
      return null;
    case "error":
      return refuse("tie", `classes ${tied.join(", ")} are tied`);
    default: {
      const merits = tieMerits(rule, tied, outputs);
      if (merits.some(Number.isNaN)) refuse("non-finite", "a merit adds opposite infinities");
      return tied[best(merits).tied[0]];
    }
  }
}

/** [decide.merits] */
function tieMerits({ method, K, policy, priors, code, zero }, tied, outputs) {
  if (policy === "prior") return pick(priors, tied);
  if (method === "ova") return zeros(tied.length);
  if (policy === "confidence") {
    if (method === "ovo") return pick(summedMargins(K, outputs), tied);
    return tied.map((k) => dot(code[k], outputs));
  }
  return method === "ovo" ? winsAmong(tied, K, outputs, zero) : duelsWon(tied, code, outputs);
}

/** [pairs.wins] */
function countWins(K, margins, zero) {
  const wins = zeros(K);
  classPairs(K).forEach(([i, j], p) => {
    const [first, second] = margins[p] > 0 ? [1, 0] : margins[p] < 0 ? [0, 1] : ZERO_WINS[zero];
    wins[i] += first;
    wins[j] += second;
  });
  return wins;
}

/** [pairs.confidence] */
function summedMargins(K, margins) {
  const totals = zeros(K);
  classPairs(K).forEach(([i, j], p) => {
    totals[i] += margins[p];
    totals[j] -= margins[p];
  });
  return totals;
}

/** [pairs.head_to_head] */
function winsAmong(tied, K, margins, zero) {
  const pairs = classPairs(K);
  const kept = margins.filter((_, p) => pairs[p].every((k) => tied.includes(k)));
  return countWins(tied.length, kept, zero);
}

/** [decide.ranking] */
function rankClasses(winner, tied, scores) {
  const others = range(scores.length).filter((k) => !tied.includes(k));
  others.sort((i, j) => falling(scores[i], scores[j]));
  return [winner, ...tied.filter((k) => k !== winner), ...others];
}

/** A row may have no features. */
function checkFeatures(features) {
  return Array.isArray(features) && features.length === 0 ? [] : checkNumbers("features", features);
}
