// Refusals, and the checks of SPEC.md's "Inputs". Each check returns what it accepts.

export const LIMITS = { classes: 1000, problems: 50000, entries: 5000000, features: 100000 };

export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export function refuse(code, message) {
  throw new Refusal(code, message);
}

/** [input.list] */
export function checkList(name, items) {
  if (!Array.isArray(items)) refuse("bad-value", `${name} is not a list`);
  if (items.length === 0) refuse("empty", `${name} is empty`);
  return items;
}

/** [input.numbers] */
export function checkNumbers(name, items, { infinite = false } = {}) {
  checkList(name, items).forEach((item, i) => {
    if (typeof item !== "number") refuse("not-a-number", `${name}[${i}] is not a number`);
    if (infinite ? Number.isNaN(item) : !Number.isFinite(item)) {
      refuse("non-finite", `${name}[${i}] is ${item}`);
    }
  });
  return items;
}

/** [input.rows] */
export function checkRows(name, rows, width = null) {
  checkList(name, rows).forEach((row, i) => {
    checkNumbers(`${name}[${i}]`, row);
    if (row.length !== rows[0].length) refuse("ragged", `${name}[${i}] differs in length`);
  });
  if (rows[0].length > LIMITS.features) refuse("too-large", `${name} has too many features`);
  if (width !== null) checkLength(`${name}[0]`, rows[0], width);
  return rows;
}

/** [input.length] */
export function checkLength(name, items, length) {
  if (items.length !== length) {
    refuse("length-mismatch", `${name} has ${items.length} items, not ${length}`);
  }
  return items;
}

/** [input.option] */
export function checkOption(name, value, names) {
  if (!names.includes(value)) refuse("unknown-option", `${name} is none of ${names.join(", ")}`);
  return value;
}

/** [input.whole] */
export function checkWhole(name, value, low, high = Infinity) {
  if (!Number.isInteger(value) || value < low || value > high) {
    refuse("bad-value", `${name} is not a whole number from ${low} to ${high}`);
  }
  return value;
}

/** [input.positive] */
export function checkPositive(name, value) {
  if (!Number.isFinite(value) || value <= 0) refuse("bad-value", `${name} is not above zero`);
  return value;
}

/** [input.seed] From a string of digits to a BigInt. */
export function checkSeed(text) {
  if (text === null || text === undefined) return 0n;
  if (typeof text !== "string" || !/^[0-9]+$/.test(text) || BigInt(text) >= 2n ** 64n) {
    refuse("bad-value", "seed is not a whole number of 64 bits");
  }
  return BigInt(text);
}

/** Numbers that were computed from finite input. */
export function checkNoOverflow(name, values) {
  if (!values.every(Number.isFinite)) refuse("overflow", `overflow in ${name}`);
  return values;
}
