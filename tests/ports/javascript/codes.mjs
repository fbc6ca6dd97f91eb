// SPEC.md's "Codes" and "Designs". A code is a list of rows, one per class.

import { LIMITS, checkOption, checkRows, checkWhole, refuse } from "./checks.mjs";
import { range, stream } from "./numbers.mjs";

/** [pairs.order] */
export const classPairs = (K) => range(K).flatMap((i) => range(K).slice(i + 1).map((j) => [i, j]));

export const columnsOf = (code) => code[0].map((_, b) => code.map((row) => row[b]));

export const hasZero = (code) => code.some((row) => row.includes(0));

/** [codes.distances] */
export function rowDistances(code) {
  return classPairs(code.length).map(([i, j]) => [i, j, opposed(code[i], code[j])]);
}

/** [codes.min_distance] The search ends at the first distance that is `floor` or less. */
export function minDistance(code, floor = 0) {
  let least = Infinity;
  for (let i = 1; i < code.length && least > floor; i++) {
    for (let j = 0; j < i; j++) least = Math.min(least, opposed(code[i], code[j]));
  }
  return least;
}

/** [codes.correctable] */
export const correctable = (code) => Math.floor((minDistance(checkCode(code)) - 1) / 2);

/** [codes.matrix] */
export function checkMatrix(code) {
  checkRows("code", code);
  if (code.length < 2) refuse("one-class", "the code has one row");
  checkSize(code.length, code[0].length);
  if (!code.every((row) => row.every((entry) => [-1, 0, 1].includes(entry)))) {
    refuse("bad-code", "an entry of the code is not -1, 0 or +1");
  }
  return code;
}

/** [codes.check] */
export function checkCode(code) {
  checkMatrix(code);
  if (!columnsOf(code).every(hasBothSigns)) refuse("bad-code", "a column lacks a +1 or a -1");
  if (minDistance(code) === 0) refuse("bad-code", "no column opposes two of the rows");
  return code;
}

/** [designs.code] */
export function codeMatrix(design, K, length, seed) {
  checkOption("design", design, ["auto", "dense", "sparse", ...Object.keys(FIXED_DESIGNS)]);
  checkWhole("n_classes", K, 2);
  if (length !== null) checkWhole("length", length, 1);
  checkSize(K, length ?? 1);
  if (design === "auto") design = K <= 5 && length === null ? "exhaustive" : "dense";
  if (design === "dense" || design === "sparse") {
    return randomCode(design, K, randomLength(design, K, length), seed);
  }
  const code = FIXED_DESIGNS[design](K);
  if (length !== null && length !== code[0].length) {
    refuse("bad-value", `${design} has ${code[0].length} columns, not ${length}`);
  }
  return code;
}

const FIXED_DESIGNS = {
  /** [designs.one_vs_all] */
  one_vs_all: (K) => tabulate(K, K, (k, b) => (k === b ? 1 : -1)),

  /** [designs.all_pairs] */
  all_pairs(K) {
    const pairs = classPairs(K);
    return tabulate(K, pairs.length, (k, b) => (k === pairs[b][0]) - (k === pairs[b][1]));
  },

  /** [designs.ordinal] */
  ordinal: (K) => tabulate(K, K - 1, (k, b) => (k > b ? 1 : -1)),

  /** [designs.exhaustive] */
  exhaustive: (K) =>
    tabulate(K, 2 ** (K - 1) - 1, (k, b) => (k === 0 || (b >> (K - 1 - k)) & 1 ? 1 : -1)),

  /** [designs.hadamard] */
  hadamard(K) {
    let H = [[1]];
    while (H.length < K) {
      H = [...H.map((row) => [...row, ...row]), ...H.map((row) => [...row, ...negated(row)])];
    }
    return H.slice(0, K).map((row) => row.slice(1));
  },
};

/** [designs.length] */
function randomLength(design, K, length) {
  const [power, existing] =
    design === "dense"
      ? [10n, 2n ** BigInt(K - 1) - 1n]
      : [15n, (3n ** BigInt(K) - 2n ** BigInt(K + 1) + 1n) / 2n];
  if (length === null) {
    const bits = (BigInt(K) ** power - 1n).toString(2).length;
    return Math.min(bits, Number(existing));
  }
  if (length > existing) refuse("bad-value", `only ${existing} different columns exist`);
  return length;
}

/** [designs.column] */
function randomColumn(design, K, nextWord) {
  const [width, entries] = design === "dense" ? [1, [-1, 1]] : [2, [-1, 1, 0, 0]];
  let word;
  return range(K).map((k) => {
    word = (k * width) % 64 === 0 ? nextWord() : word >> BigInt(width);
    return entries[Number(BigInt.asUintN(width, word))];
  });
}

/** [designs.random] */
function randomCode(design, K, length, seed) {
  const nextWord = stream(seed);
  let kept = { code: null, distance: 0 };
  let drawn = 0;
  for (let trial = 0; trial < 200 && K * drawn < 4000000; trial++) {
    const columns = [];
    const seen = new Set();
    while (columns.length < length) {
      const column = randomColumn(design, K, nextWord);
      drawn += 1;
      if (!hasBothSigns(column) || seen.has(column.join())) continue;
      columns.push(column);
      seen.add(column.join()).add(negated(column).join());
    }
    const code = columnsOf(columns);
    const distance = minDistance(code, kept.distance);
    if (distance > kept.distance) kept = { code, distance };
  }
  return kept.code ?? refuse("bad-code", "no trial gave distinct rows");
}

/** [codes.size] */
function checkSize(K, length) {
  const longest = Math.min(LIMITS.problems, Math.floor(LIMITS.entries / K));
  if (K > LIMITS.classes || length > longest) refuse("too-large", "the code is too large");
}

function tabulate(K, length, entry) {
  checkSize(K, length);
  return range(K).map((k) => range(length).map((b) => entry(k, b)));
}

function opposed(row, other) {
  let columns = 0;
  for (let b = 0; b < row.length; b++) columns += Number(row[b] * other[b] < 0);
  return columns;
}

const hasBothSigns = (column) => column.includes(1) && column.includes(-1);

const negated = (entries) => entries.map((entry) => -entry);
