// SPEC.md's "Measures", "Kendall's measures" and "Queries". Options are as in the protocol: where
// `ties` is "given", `ordering` holds the ordering.

import {
  checkLength, checkNoOverflow, checkNumbers, checkOption, checkPositive, checkSeed, checkWhole,
  refuse,
} from "./checks.mjs";
import { byCodePoint, checkLabels, groupPositions } from "./data.mjs";
import { count, falling, mean, pick, range, rising, sum } from "./numbers.mjs";
import { byFallingScore, checkOrdering, inverse, order, tieGroups } from "./orderings.mjs";

const DEFAULTS = { k: null, gain: "linear", min_relevance: null, empty: "zero", ties: "average" };
const TIES = ["ties", "ordering", "seed"];

// Each measure's function of the ranked groups, its options, and its own name for `average`.
export const MEASURES = {
  dcg: { of: discountedGain, has: ["k", "gain", ...TIES] },
  ndcg: { of: ndcg, has: ["k", "gain", "empty", ...TIES] },
  precision_at_k: { of: precisionAtK, has: ["k", "min_relevance", ...TIES] },
  recall_at_k: { of: recallAtK, has: ["k", "min_relevance", "empty", ...TIES] },
  average_precision: {
    of: averagePrecision,
    has: ["k", "min_relevance", "empty", ...TIES],
    grouped: "together",
  },
  reciprocal_rank: { of: reciprocalRank, has: ["k", "min_relevance", "empty", ...TIES] },
  kendall_loss: { of: kendallLoss, has: ["empty", ...TIES], grouped: "sign" },
  kendall_tau: { of: kendallTau, has: ["empty"] },
};

const CONVENTIONS = {
  sklearn: { gain: "linear", ties: "average", empty: "zero" },
  trec_eval: { gain: "linear", ties: "later", empty: "zero" },
  lightgbm: { gain: "exponential", ties: "earlier", empty: "one" },
};

/** The named measure of one query. */
export function measure(name, { relevance, scores, ...given }) {
  const options = { ...DEFAULTS, ...given };
  if (options.k !== null) checkWhole("k", options.k, 1);
  if (options.min_relevance !== null) checkPositive("min_relevance", options.min_relevance);
  checkOption("gain", options.gain, ["linear", "exponential"]);
  checkOption("empty", options.empty, ["zero", "one", "skip", "error"]);
  checkSeed(options.seed);
  const { of, grouped } = MEASURES[name];
  const ties = options.ties === grouped ? "average" : options.ties;
  return of(rankedGrades(relevance, scores, { ...options, ties }), options);
}

/** [queries.each] and [queries.mean] */
export function measureQueries({ measure: name, relevance, scores, qid, ...nullable }) {
  checkOption("measure", name, Object.keys(MEASURES));
  checkItems(relevance, scores);
  const options = Object.fromEntries(Object.entries(nullable).filter(([, v]) => v !== null));
  for (const option of Object.keys(options)) checkOption(option, option, MEASURES[name].has);
  if (isKendall(name)) options.empty ??= "skip";
  const places = options.ties === "given" && inverse(checkTieOrder(options.ordering, scores));
  const values = splitQueries(qid, scores.length).map((items) => {
    const own = { relevance: pick(relevance, items), scores: pick(scores, items) };
    if (places) own.ordering = order(items.map((item) => -places[item]));
    return measure(name, { ...options, ...own });
  });
  const kept = values.filter((value) => value !== null);
  return { values, mean: kept.length ? mean(kept) : null };
}

/** [queries.split] */
export function splitQueries(ids, nItems) {
  if (ids === null) return [range(nItems)];
  return groupPositions(checkLength("qid", checkLabels("qid", ids), nItems));
}

/** [queries.convention] */
export function convention({ name, measure: measureName, ids }) {
  checkOption("name", name, Object.keys(CONVENTIONS));
  checkOption("measure", measureName, Object.keys(MEASURES));
  const options = { ...CONVENTIONS[name], ordering: null };
  if (name === "trec_eval" && ids !== null) {
    options.ties = "given";
    options.ordering = range(ids.length).sort((i, j) => byCodePoint(ids[j], ids[i]));
  }
  if (name === "sklearn" && measureName === "average_precision") options.ties = "together";
  const kept = isKendall(measureName) ? [] : MEASURES[measureName].has;
  for (const option of Object.keys(options)) if (!kept.includes(option)) options[option] = null;
  return options;
}

/** [measure.relevance], apart from the length. */
export function checkRelevance(grades) {
  if (checkNumbers("relevance", grades).some((grade) => grade < 0)) {
    refuse("bad-value", "a grade is negative");
  }
  return grades;
}

/** [measure.ranked] */
function rankedGrades(grades, scores, { ties, ordering, seed }) {
  checkItems(grades, scores);
  if (ties === "average") return tieGroups(scores).map((group) => pick(grades, group));
  const positions =
    ties === "given"
      ? byFallingScore(checkTieOrder(ordering, scores), scores)
      : order(scores, { ties, seed });
  return positions.map((position) => [grades[position]]);
}

/** [measure.share] */
function share(part, whole, empty) {
  if (whole > 0) return Math.min(part / whole, 1);
  if (empty === "error") refuse("empty", "there is nothing to measure");
  return { zero: 0, one: 1, skip: null }[empty];
}

/** [measure.gain] */
function discountedGain(groups, { k, gain }) {
  const placeGains = groups.flatMap((grades) => {
    const gains = gain === "linear" ? grades : grades.map((grade) => 2 ** grade - 1);
    const [first] = checkNoOverflow("a gain", gains);
    const groupMean = first + sum(gains.map((value) => (value - first) / gains.length));
    return gains.map(() => groupMean);
  });
  const terms = placeGains.slice(0, k ?? Infinity).map((value, p) => value / Math.log2(p + 2));
  return checkNoOverflow("the DCG", [sum(terms)])[0];
}

/** [measure.ndcg] */
function ndcg(groups, options) {
  const ideal = groups.flat().sort(falling).map((grade) => [grade]);
  return share(discountedGain(groups, options), discountedGain(ideal, options), options.empty);
}

/** [measure.counts], with the number of relevant items above each group and in all. */
function relevantCounts(groups, { min_relevance }) {
  let [items, relevant] = [0, 0];
  const counts = groups.map((grades) => {
    const m = count(grades, (grade) => grade > 0 && grade >= (min_relevance ?? 0));
    const entry = { a: items, n: grades.length, m, found: relevant };
    items += grades.length;
    relevant += m;
    return entry;
  });
  return { counts, relevant };
}

/** [measure.hits] */
function expectedHits(counts, k) {
  checkWhole("k", k, 1);
  return sum(counts.filter(({ a }) => a < k).map(({ a, n, m }) => (m * Math.min(n, k - a)) / n));
}

/** [measure.precision] */
function precisionAtK(groups, options) {
  return expectedHits(relevantCounts(groups, options).counts, options.k) / options.k;
}

/** [measure.recall] */
function recallAtK(groups, options) {
  const { counts, relevant } = relevantCounts(groups, options);
  return share(expectedHits(counts, options.k), relevant, options.empty);
}

/** [measure.average_precision] */
function averagePrecision(groups, options) {
  const { counts, relevant } = relevantCounts(groups, options);
  let total = 0;
  for (const { a, n, m, found } of counts) {
    for (let j = 0; j < n && a + j < (options.k ?? Infinity); j++) {
      if (options.ties === "together") total += ((m / n) * (found + m)) / (a + n);
      else total += ((m / n) * (found + 1 + (j * (m - 1)) / Math.max(n - 1, 1))) / (a + j + 1);
    }
  }
  return share(total, relevant, options.empty);
}

/** [measure.reciprocal_rank] */
function reciprocalRank(groups, options) {
  const first = relevantCounts(groups, options).counts.find(({ m }) => m > 0);
  if (first === undefined) return share(0, 0, options.empty);
  const { a, n, m } = first;
  let [total, noneYet] = [0, 1];
  for (let j = 0; j < n && a + j < (options.k ?? Infinity); j++) {
    total += (noneYet * m) / (n - j) / (a + j + 1);
    noneYet *= 1 - m / (n - j);
  }
  return share(total, 1, options.empty);
}

/** [kendall.loss] */
function kendallLoss(groups, { ties, empty }) {
  const { N, W, G, S, B } = countPairs(groups);
  if (ties === "sign") return share(W + G + S - 2 * B, N, empty);
  return share(W + (S - B) / 2, N - G, empty);
}

/** [kendall.tau] */
function kendallTau(groups, { empty }) {
  const { N, W, G, S, B } = countPairs(groups);
  const lead = N - G - (S - B) - 2 * W;
  const size = share(Math.abs(lead), S === N ? N - G : Math.sqrt((N - G) * (N - S)), empty);
  return lead < 0 ? -size : size;
}

/** [kendall.counts] */
function countPairs(groups) {
  const pairsIn = (items) => (items.length * (items.length - 1)) / 2;
  const equalPairs = (grades) => sum(groupPositions(grades).map(pairsIn));
  return {
    N: pairsIn(groups.flat()),
    W: risingPairs(groups.flatMap((grades) => grades.toSorted(falling))),
    G: equalPairs(groups.flat()),
    S: sum(groups.map(pairsIn)),
    B: sum(groups.map(equalPairs)),
  };
}

/** [kendall.wrong] The pairs whose earlier grade is the lower, counted half against half. */
function risingPairs(grades) {
  if (grades.length < 2) return 0;
  const [left, right] = [grades.slice(0, grades.length >> 1), grades.slice(grades.length >> 1)];
  let total = risingPairs(left) + risingPairs(right);
  left.sort(rising);
  let lower = 0;
  for (const grade of right.sort(rising)) {
    while (lower < left.length && left[lower] < grade) lower++;
    total += lower;
  }
  return total;
}

function checkItems(grades, scores) {
  checkNumbers("scores", scores, { infinite: true });
  checkLength("relevance", checkRelevance(grades), scores.length);
}

function checkTieOrder(ordering, scores) {
  return checkLength("ordering", checkOrdering(ordering), scores.length);
}

const isKendall = (name) => name.startsWith("kendall_");
