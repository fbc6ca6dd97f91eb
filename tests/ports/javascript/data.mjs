// SPEC.md's "Classes" and "Preparation".

import {
  LIMITS, checkLength, checkList, checkNoOverflow, checkNumbers, refuse,
} from "./checks.mjs";
import { largest, moments, pick, range, rising, shuffle, stream } from "./numbers.mjs";

/** [classes.labels] */
export function checkLabels(name, labels) {
  checkList(name, labels);
  if (labels.some((label) => typeof label === "number" && !Number.isFinite(label))) {
    refuse("non-finite", `${name} has a label that is not finite`);
  }
  const allAre = (type) => labels.every((label) => typeof label === type);
  if (!allAre("number") && !allAre("string")) {
    refuse("bad-label", `${name} is neither all numbers nor all strings`);
  }
  return labels;
}

/** [classes.sort] */
export function sortClasses(labels) {
  const classes = [...new Set(labels)].sort(typeof labels[0] === "string" ? byCodePoint : rising);
  if (classes.length < 2) refuse("one-class", "there is only one class");
  if (classes.length > LIMITS.classes) refuse("too-large", "there are too many classes");
  return classes;
}

/** [classes.numbers] */
export function classNumbers(classes, labels) {
  const numberOf = new Map(classes.map((label, k) => [label, k]));
  return labels.map((label) => numberOf.get(label));
}

/** [classes.groups] A Map keeps the order of arrival; an object would sort integer keys. */
export function groupPositions(keys) {
  const groups = new Map(keys.map((key) => [key, []]));
  keys.forEach((key, position) => groups.get(key).push(position));
  return [...groups.values()];
}

/** [classes.hold_out] */
export function holdOut(labels, share, seed) {
  const countOf = (n) => Math.min(Math.floor(share * n + 0.5), n - 1);
  return shuffledGroups(labels, seed)
    .flatMap((group) => group.slice(0, countOf(group.length)))
    .sort(rising);
}

/** [classes.folds] */
export function dealFolds(labels, nFolds, seed) {
  const folds = range(nFolds).map(() => []);
  const deck = shuffledGroups(labels, seed).flat();
  deck.forEach((position, place) => folds[place % nFolds].push(position));
  return folds.map((fold) => fold.sort(rising));
}

/** [prepare.number] */
export function numberColumn(cells, standardise) {
  const present = cells.filter((cell) => cell !== null);
  const { centre, variance } = moments(present.length ? checkNumbers("cells", present) : [0]);
  const [spread] = checkNoOverflow("the spread", [Math.sqrt(variance)]);
  if (!standardise) return { fill: centre, centre: 0, scale: 1 };
  return { fill: centre, centre, scale: spread || 1 };
}

/** [prepare.text] */
export function textColumn(cells) {
  const counts = new Map();
  for (const cell of cells) if (cell !== null) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  const levels = [...counts.keys()].sort(byCodePoint);
  const most = largest([...counts.values()]);
  return { fill: levels.find((level) => counts.get(level) === most) ?? "", levels };
}

/** [prepare.row] */
export function prepareRow(columns, cells) {
  checkLength("a row", checkList("a row", cells), columns.length);
  return columns.flatMap(({ kind, name, fill, centre, scale, levels }, j) => {
    const cell = cells[j] ?? fill;
    if (kind === "number") {
      checkNumbers(name, [cell]);
      return checkNoOverflow(name, [(cell - centre) / scale]);
    }
    if (typeof cell !== "string") refuse("bad-value", `${name} is not text`);
    return levels.map((level) => (level === cell ? 1 : 0));
  });
}

/** JavaScript's own < compares UTF-16 units, which puts "😀" before "～". */
export function byCodePoint(a, b) {
  for (let i = 0; i < a.length && i < b.length; i++) {
    const difference = a.codePointAt(i) - b.codePointAt(i);
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

function shuffledGroups(labels, seed) {
  const nextWord = stream(seed);
  return groupPositions(labels).map((group) => pick(group, shuffle(group.length, nextWord)));
}
