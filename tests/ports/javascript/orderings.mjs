// SPEC.md's "Orderings".

import {
  checkLength, checkList, checkNumbers, checkOption, checkSeed, checkWhole, refuse,
} from "./checks.mjs";
import { groupPositions } from "./data.mjs";
import { falling, pick, range, shuffle, stream } from "./numbers.mjs";

/** [order.order] */
export function order(scores, { ties = "earlier", seed } = {}) {
  checkNumbers("scores", scores, { infinite: true });
  checkOption("ties", ties, ["earlier", "later", "random", "error"]);
  const nextWord = stream(checkSeed(seed));
  if (ties === "error" && new Set(scores).size < scores.length) refuse("tie", "scores are equal");
  const positions = ties === "random" ? shuffle(scores.length, nextWord) : range(scores.length);
  return byFallingScore(ties === "later" ? positions.reverse() : positions, scores);
}

/** JavaScript's sort is stable, as [order.order] requires. */
export function byFallingScore(positions, scores) {
  return positions.toSorted((i, j) => falling(scores[i], scores[j]));
}

/** [order.permutation] */
export function permutation(scores, options) {
  return inverse(order(scores, options)).map((place) => scores.length - place);
}

/** [order.top_k] */
export const topK = (scores, k, options) => order(scores, options).slice(0, checkWhole("k", k, 1));

/** [order.groups] */
export function tieGroups(scores) {
  const positions = order(scores);
  return groupPositions(pick(scores, positions)).map((places) => pick(positions, places));
}

/** [order.shared] */
export function sharedRanks(scores, ties) {
  const groups = tieGroups(scores).reverse();
  checkOption("ties", ties, ["average", "min", "max", "dense"]);
  const ranks = [];
  let high = 0;
  groups.forEach((group, number) => {
    const low = high + 1;
    high += group.length;
    const rank = { average: (low + high) / 2, min: low, max: high, dense: number + 1 }[ties];
    for (const position of group) ranks[position] = rank;
  });
  return ranks;
}

/** [order.check] */
export function checkOrdering(ordering) {
  const present = new Set(checkList("ordering", ordering));
  if (!range(ordering.length).every((position) => present.has(position))) {
    refuse("bad-value", "an ordering must hold each position once, counting from 0");
  }
  return ordering;
}

/** [order.inverse] */
export function inverse(ordering) {
  const places = [];
  checkOrdering(ordering).forEach((position, place) => (places[position] = place));
  return places;
}

/** [order.arrange] */
export function arrange(items, ordering) {
  checkList("items", items);
  return pick(items, checkLength("ordering", checkOrdering(ordering), items.length));
}

/** [order.compose] */
export const compose = (first, second) => arrange(checkOrdering(first), second);
