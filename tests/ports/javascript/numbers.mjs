// Arithmetic and seeded randomness. A comment's [id] names a clause of SPEC.md.

/** [num.sum] */
export const sum = (terms) => terms.reduce((total, term) => total + term, 0);

export const mean = (terms) => sum(terms) / terms.length;

/** [num.dot] */
export const dot = (a, b) => a.reduce((total, value, j) => total + value * b[j], 0);

/** [num.add_multiple] */
export const addMultiple = (a, t, b) => a.map((value, j) => value + t * b[j]);

/** [num.sign] Not Math.sign: zero is negative. */
export const sign = (margin) => (margin > 0 ? 1 : -1);

/** [num.exact_sign] */
export function exactSign(terms) {
  let parts = [];
  for (let total of terms) {
    const lost = parts.map((part) => {
      const [large, small] = Math.abs(total) >= Math.abs(part) ? [total, part] : [part, total];
      total = large + small;
      return small - (total - large);
    });
    parts = [...lost, total].filter((part) => part !== 0);
  }
  return Math.sign(parts.at(-1) ?? 0);
}

/** [num.logistic_loss] */
export const logisticLoss = (z) => Math.max(-z, 0) + Math.log1p(Math.exp(-Math.abs(z)));

/** [num.sigmoid] */
export const sigmoid = (z) => (z <= -700 ? Math.exp(z) : 1 / (1 + Math.exp(-z)));

/** [num.log_sum_exp] */
export function logSumExp(terms) {
  const top = largest(terms);
  return top + Math.log(sum(terms.map((term) => Math.exp(term - top))));
}

/** [num.factor] and [num.solve]: the x of A x = t, reading only A's lower triangle. */
export function solve(matrix, target) {
  const lower = [];
  matrix.forEach((entries, i) => {
    const row = [];
    for (let j = 0; j < i; j++) row.push((entries[j] - dot(row, lower[j])) / lower[j][j]);
    row.push(Math.sqrt(Math.max(entries[i] - dot(row, row), 1e-14 * entries[i])));
    lower.push(row);
  });
  const x = [];
  lower.forEach((row, i) => x.push((target[i] - dot(x, row)) / row[i]));
  for (let i = x.length - 1; i >= 0; i--) {
    x[i] /= lower[i][i];
    for (let j = 0; j < i; j++) x[j] -= lower[i][j] * x[i];
  }
  return x;
}

/** The mean and variance of [kernel.gamma] and [prepare.number]. */
export function moments(values) {
  const centre = values[0] + mean(values.map((value) => value - values[0]));
  return { centre, variance: mean(values.map((value) => square(value - centre))) };
}

/** [random.stream] A function that gives the next word, as a BigInt. */
export function stream(seed) {
  const wrap = (word) => BigInt.asUintN(64, word);
  let state = seed;
  return () => {
    state = wrap(state + 0x9e3779b97f4a7c15n);
    let z = wrap((state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    z = wrap((z ^ (z >> 27n)) * 0x94d049bb133111ebn);
    return z ^ (z >> 31n);
  };
}

/** [random.draw] */
export const draw = (n, nextWord) => Number(nextWord() % BigInt(n));

/** [random.shuffle] */
export function shuffle(n, nextWord) {
  const items = range(n);
  for (let i = n - 1; i >= 1; i--) {
    const j = draw(i + 1, nextWord);
    [items[i], items[j]] = [items[j], items[i]];
  }
  return items;
}

/** [random.row_seed] */
export function rowSeed(seed, features) {
  const bits = new BigUint64Array(Float64Array.from(features, (x) => (x === 0 ? 0 : x)).buffer);
  return bits.reduce((current, word) => stream(current ^ word)(), seed);
}

export const square = (x) => x * x;

export const range = (n) => Array.from({ length: n }, (_, i) => i);

export const zeros = (n) => new Array(n).fill(0);

export const pick = (items, positions) => positions.map((position) => items[position]);

export const positionsWhere = (items, test) => range(items.length).filter((i) => test(items[i]));

export const count = (items, test) => items.filter(test).length;

// Math.max(...values) runs out of stack on a long list.
export const largest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);

// Comparators. With none, sort() compares numbers as text; a - b is NaN for equal infinities.
export const rising = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

export const falling = (a, b) => rising(b, a);
