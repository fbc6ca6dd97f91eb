// A JavaScript port of SPEC.md, written from that document alone. It needs Node 20 and no packages.
//
//     refreduce check -- node tests/ports/javascript/main.mjs
//
// This file is the protocol: one request a line in, one reply a line out. Read operations.mjs next.

import { createInterface } from "node:readline";

import { Refusal } from "./checks.mjs";
import { OPERATIONS } from "./operations.mjs";

const HELLO = {
  spec: 1,
  name: "javascript",
  operations: Object.fromEntries(Object.keys(OPERATIONS).map((name) => [name, {}])),
  refusals: true,
  types: true,
};

const NON_FINITE = new Map([["inf", Infinity], ["-inf", -Infinity], ["nan", NaN]]);

for await (const line of createInterface({ input: process.stdin })) {
  const { id, op, args } = JSON.parse(line, fromWire);
  console.log(JSON.stringify({ id, ...answer(op, args) }, toWire));
}

function answer(op, args) {
  try {
    return { result: op === "hello" ? HELLO : OPERATIONS[op](args) };
  } catch (error) {
    if (error instanceof Refusal) return { error: error.code, message: error.message };
    throw error;
  }
}

function fromWire(_key, value) {
  return NON_FINITE.get(value) ?? value;
}

/** Left alone, JSON.stringify writes an infinity as null and throws on a word. */
function toWire(_key, value) {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "number" || Number.isFinite(value)) return value;
  return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
}
