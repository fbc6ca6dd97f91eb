// SPEC.md's "Reductions", and the ranker. A learner has `train(rows, signs, options)`, which gives
// a model, and `margin(model, row)`.

import {
  LIMITS, checkLength, checkNoOverflow, checkOption, checkRows, checkSeed, checkWhole, refuse,
} from "./checks.mjs";
import { classPairs, codeMatrix, columnsOf } from "./codes.mjs";
import { checkLabels, classNumbers, sortClasses } from "./data.mjs";
import { checkRule, decide } from "./decisions.mjs";
import {
  kernelMargin, linearMargin, scaleGamma, trainKernelSvc, trainLinearSvc, trainLogistic,
  trainPerceptron,
} from "./learners.mjs";
import { checkRelevance, splitQueries } from "./measures.mjs";
import {
  addMultiple, count, draw, pick, positionsWhere, range, rising, sign, stream, sum,
} from "./numbers.mjs";
import { calibrationSample, calibrationSlope, clamp } from "./probabilities.mjs";

const LEARNERS = {
  perceptron: { train: trainPerceptron, margin: linearMargin },
  averaged_perceptron: {
    train: (rows, signs, options) => trainPerceptron(rows, signs, { ...options, average: true }),
    margin: linearMargin,
  },
  logistic: { train: trainLogistic, margin: linearMargin },
  linear_svc: { train: trainLinearSvc, margin: linearMargin },
  rbf_svc: { train: trainKernelSvc, margin: kernelMargin },
};

/** [reduce.count] */
export function countProblems({ method, K, code }) {
  const n = method === "ova" ? K : method === "ovo" ? (K * (K - 1)) / 2 : code[0].length;
  if (n > LIMITS.problems) refuse("too-large", `${n} binary problems are too many`);
  return n;
}

/** [reduce.problems] Each method's problems are those of [codes.problem] on some columns. */
export function binaryProblems(rule, y) {
  countProblems(rule);
  const column = (entry) => range(rule.K).map(entry);
  const columns = {
    ova: () => range(rule.K).map((i) => column((k) => (k === i ? 1 : -1))),
    ovo: () => classPairs(rule.K).map(([i, j]) => column((k) => (k === i) - (k === j))),
    ecoc: () => columnsOf(rule.code),
  }[rule.method]();
  return columns.map((entries) => {
    const positions = positionsWhere(y, (k) => entries[k] !== 0);
    return { positions, signs: pick(entries, pick(y, positions)) };
  });
}

/** A row's winning label or null, with its class scores. */
export function predict(classes, rule, margins, features) {
  const { winner, scores } = decide(rule, margins, features);
  return { prediction: winner === null ? null : classes[winner], scores };
}

/** The operation `fit_predict`. */
export function fitPredict({ rows, labels, queries, learner: name, C, tol, ...options }) {
  const learner = learnerNamed(name);
  checkRows("rows", rows);
  checkRows("queries", queries, rows[0].length);
  const gamma = name === "rbf_svc" ? scaleGamma(rows) : null;
  const classifier = fit(rows, labels, learner, { C, tol, gamma, ...options });
  const slope = name === "logistic" ? 1 : calibrate(classifier, rows);
  return { ...predictAll(classifier, queries), slope };
}

/** The operation `fit_given`. */
export function fitGiven({ labels, tables, answers, ...options }) {
  const numbered = (items) => items.map((_, position) => [position]);
  const rows = numbered(checkLabels("labels", labels));
  const classifier = fit(rows, labels, tableLearner(tables, answers), options);
  const { classes, predictions, scores } = predictAll(classifier, numbered(tables));
  return { classes, predictions, scores };
}

/** [ranker.pairs] */
export function trainingPairs({ relevance, qid, pairs_per_item, seed }) {
  checkRelevance(relevance);
  checkWhole("pairs_per_item", pairs_per_item, 1);
  const nextWord = stream(checkSeed(seed));
  const pairs = splitQueries(qid, relevance.length).flatMap((items) =>
    queryPairs(pick(relevance, items), pairs_per_item * items.length, nextWord).map((pair) =>
      pick(items, pair),
    ),
  );
  if (pairs.length === 0) refuse("no-pairs", "no query has two different grades");
  return pairs;
}

/** The operation `fit_ranker`. */
export function fitRanker({ rows, learner, C, tol, ...options }) {
  const { train, margin } = learnerNamed(learner);
  if (margin !== linearMargin) refuse("bad-learner", "a ranker needs a linear learner");
  checkLength("relevance", checkRelevance(options.relevance), checkRows("rows", rows).length);
  const differences = trainingPairs(options).map(([better, worse]) =>
    checkNoOverflow("a difference of rows", addMultiple(rows[better], -1, rows[worse])),
  );
  const { weights } = train(differences, differences.map(() => 1), {
    C: C ?? 30 / differences.length,
    tol,
    seed: checkSeed(options.seed),
    intercept: false,
  });
  return { weights };
}

/** The protocol's design `own` is this port's `auto`. */
export const ownDesign = (design) => (design === "own" ? "auto" : design);

function fit(rows, labels, learner, options) {
  checkLength("labels", checkLabels("labels", labels), rows.length);
  const classes = sortClasses(labels);
  const K = classes.length;
  const isFraction = (label) => typeof label === "number" && !Number.isInteger(label);
  if (classes.some(isFraction) && K > 20 && K > rows.length / 2) {
    refuse("bad-label", "the labels are a measurement");
  }
  const y = classNumbers(classes, labels);
  const { method, design } = options;
  const seed = checkSeed(options.seed);
  const code = method === "ecoc" ? codeMatrix(ownDesign(design), K, null, seed) : null;
  const priors = range(K).map((k) => count(y, (number) => number === k));
  const rule = checkRule(method, K, { ...options, code, priors });
  const problems = binaryProblems(rule, y);
  const models = problems.map(({ positions, signs }) =>
    learner.train(pick(rows, positions), signs, { ...options, seed }),
  );
  return { classes, rule, learner, problems, models };
}

function predictAll({ classes, rule, learner, models }, queries) {
  const margins = queries.map((row) => models.map((model) => learner.margin(model, row)));
  const results = queries.map((row, q) => predict(classes, rule, margins[q], row));
  return {
    classes,
    margins,
    predictions: results.map((result) => result.prediction),
    scores: results.map((result) => result.scores),
  };
}

/** [proba.slope] of every problem's [proba.sample]. */
function calibrate({ learner, problems, models }, rows) {
  const products = problems.flatMap(({ positions, signs }, b) =>
    calibrationSample(positions.length, problems.length).map(
      (p) => signs[p] * learner.margin(models[b], rows[positions[p]]),
    ),
  );
  return calibrationSlope(products);
}

/** [ranker.query_pairs] */
function queryPairs(grades, limit, nextWord) {
  const items = range(grades.length).sort((i, j) => rising(grades[i], grades[j]));
  const sorted = pick(grades, items);
  // The pairs in which items[p] is the better have the numbers from starts[p] up to starts[p + 1].
  const starts = [0];
  for (const grade of sorted) starts.push(starts.at(-1) + sorted.indexOf(grade));
  const total = starts.at(-1);
  const numbers = total <= limit ? range(total) : range(limit).map(() => draw(total, nextWord));
  return numbers.map((number) => {
    const p = starts.findLastIndex((start) => start <= number);
    return [items[p], items[number - starts[p]]];
  });
}

/** The table learner of "Operations", with its answer turned into a margin. */
function tableLearner(tables, answers) {
  const asMargin = {
    margin: (value) => value,
    probability: (value) => 2 * clamp((1 + value) / 2, 0, 1) - 1,
    label: sign,
  };
  checkOption("answers", answers, Object.keys(asMargin));
  return {
    train: (rows, signs) => [1, -1].map((y) => rows.filter((_, p) => signs[p] === y).flat()),
    margin: ([positives, negatives], [q]) =>
      asMargin[answers](sum(positives.flatMap((p) => pick(tables[q][p], negatives)))),
  };
}

const learnerNamed = (name) => LEARNERS[checkOption("learner", name, Object.keys(LEARNERS))];
