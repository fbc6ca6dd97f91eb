// SPEC.md's "Decoders". A row is one row of the code, and outputs has one number per column.

import { hasZero } from "./codes.mjs";
import {
  count, dot, exactSign, largest, logSumExp, logisticLoss, mean, positionsWhere, sign, square, sum,
  zeros,
} from "./numbers.mjs";

export const DECODINGS = ["auto", "euclidean", "hamming", "loss_based", "loss_weighted"];

export const LOSSES = {
  hinge: (z) => Math.max(0, 1 - z),
  linear: (z) => -z,
  exponential: (z) => Math.exp(-z),
  logistic: logisticLoss,
};

/** [ties.best] The tied set, with the scores that it comes from. */
export function best(scores) {
  const top = largest(scores);
  return { tied: positionsWhere(scores, (score) => score === top), scores };
}

/** [decode.auto] */
export function chooseDecoder(code, decoding) {
  if (decoding !== "auto") return decoding;
  return hasZero(code) ? "loss_weighted" : "euclidean";
}

/** [decode.distance] */
export function distance(row, outputs, decoding, loss) {
  if (decoding === "euclidean") return sum(row.map((entry, b) => square(entry - outputs[b])));
  if (decoding === "hamming") return count(row, (entry, b) => entry === -sign(outputs[b]));
  const losses = products(row, outputs, decoding).map(LOSSES[loss]);
  return decoding === "loss_based" ? sum(losses) : mean(losses);
}

/** [decode.nearest] */
export function nearest(code, outputs, decoding, loss) {
  if (decoding === "euclidean") {
    const bonuses = code.map((row) => count(row, (entry) => entry === 0) / 2);
    return bestAgreement(code, outputs, bonuses);
  }
  const usesLoss = decoding !== "hamming";
  if (usesLoss && (loss === "linear" || loss === "logistic") && !hasZero(code)) {
    return bestAgreement(code, outputs, zeros(code.length));
  }
  if (usesLoss && loss === "exponential") {
    return best(code.map((row) => -logExponentialDistance(row, outputs, decoding)));
  }
  return best(code.map((row) => -distance(row, outputs, decoding, loss)));
}

/** [decode.duels] */
export function duelsWon(tied, code, outputs) {
  const lead = (row, rival) => dot(row.map((m, b) => (m * rival[b] < 0 ? m : 0)), outputs);
  return tied.map((i) => count(tied, (j) => lead(code[i], code[j]) > 0));
}

/** [decode.agreement] Every row is a contender here: the slack only saves time. */
function bestAgreement(code, outputs, bonuses) {
  const lead = (i, j) =>
    exactSign([...outputs.map((f, b) => (code[i][b] - code[j][b]) * f), bonuses[i] - bonuses[j]]);
  let tied = [0];
  for (let k = 1; k < code.length; k++) {
    const standing = lead(k, tied[0]);
    if (standing > 0) tied = [k];
    else if (standing === 0) tied.push(k);
  }
  const scores = code.map((row, k) => dot(row, outputs) + bonuses[k]);
  const top = largest(scores);
  for (const k of tied) scores[k] = top;
  return { tied, scores };
}

/** [decode.exponential] */
function logExponentialDistance(row, outputs, decoding) {
  const terms = products(row, outputs, decoding).map((z) => -z);
  return logSumExp(terms) - (decoding === "loss_weighted" ? Math.log(terms.length) : 0);
}

/** The products z over the columns that the decoder counts. */
function products(row, outputs, decoding) {
  return row
    .map((entry, b) => entry * outputs[b])
    .filter((_, b) => decoding === "loss_based" || row[b] !== 0);
}
