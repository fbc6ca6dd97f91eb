// Two optimisers. SPEC.md defines logistic regression and the SVC by their optimum, so these are
// this port's own choice: plain Newton for linear models, and SMO for kernel models.

import { checkNoOverflow } from "./checks.mjs";
import { addMultiple, dot, range, solve, sum, zeros } from "./numbers.mjs";

/**
 * Minimise (the squares of the first `penalised` weights) / 2 + C × Σ loss(weights · example).
 * `loss(z)` gives a convex loss's value, slope and curvature. The search ends when a full step
 * promises less than `negligible(objective)`.
 */
export function newton({ examples, penalised, C, loss, negligible }, start) {
  const objectiveAt = (point) => {
    const w = point.slice(0, penalised);
    return dot(w, w) / 2 + C * sum(examples.map((example) => loss(dot(point, example)).value));
  };
  let weights = start;
  for (let iteration = 0; iteration < 2000; iteration++) {
    let gradient = weights.map((w, j) => (j < penalised ? w : 0));
    const hessian = weights.map((_, j) => [...zeros(j), j < penalised ? 1 : 0]);
    for (const example of examples) {
      const { slope, curvature } = loss(dot(weights, example));
      gradient = addMultiple(gradient, C * slope, example);
      example.forEach((x, j) => (hessian[j] = addMultiple(hessian[j], C * curvature * x, example)));
    }
    checkNoOverflow("training", hessian.flat());
    const step = solve(hessian, gradient);
    const promise = dot(gradient, step);
    const objective = objectiveAt(weights);
    if (!(promise > negligible(objective))) return weights;

    // Halve the step until it gains a tenth of what it promises.
    const moved = (size) => addMultiple(weights, -size, step);
    let size = 1;
    while (size > 0 && !(objective - objectiveAt(moved(size)) >= (size * promise) / 10)) size /= 2;
    if (size === 0) break;
    weights = moved(size);
  }
  console.error("Newton's method stopped short of its tolerance");
  return weights;
}

/**
 * The coefficients of an SVC, from its matrix of kernel values. Each step moves weight within the
 * pair of rows that most violates optimality. Once no pair does so by more than `tol`, the duality
 * gap is below C × n × tol.
 */
export function smo(kernel, signs, C, tol) {
  const rows = range(signs.length);
  const coefficients = zeros(signs.length);
  const errors = signs.map((y) => -y); // each row's margin without an intercept, minus its sign
  const roomAbove = (p) => Math.max(signs[p] * C, 0) - coefficients[p];
  const roomBelow = (p) => coefficients[p] - Math.min(signs[p] * C, 0);
  for (let iteration = 0; iteration < 1e7; iteration++) {
    let [up, down] = [null, null];
    for (const p of rows) {
      if (roomAbove(p) > 0 && (up === null || errors[p] < errors[up])) up = p;
      if (roomBelow(p) > 0 && (down === null || errors[p] > errors[down])) down = p;
    }
    const violation = errors[down] - errors[up];
    if (!(violation > tol)) return coefficients;
    const curvature = kernel[up][up] + kernel[down][down] - 2 * kernel[up][down];
    const step = Math.min(violation / curvature, roomAbove(up), roomBelow(down));
    coefficients[up] += step;
    coefficients[down] -= step;
    for (const p of rows) errors[p] += step * (kernel[up][p] - kernel[down][p]);
  }
  console.error("SMO stopped short of its tolerance");
  return coefficients;
}
