// Placing vectors in the plane. Nothing here touches the page.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */

const SWEEPS = 60;
/** Cosines in many dimensions crowd together. This power spreads them, so that clusters show. */
const CONTRAST = 1.6;
const GOLDEN_ANGLE = 2.4;
const SEPARATION_PASSES = 120;

/** @param {number[][]} vectors Of unit length. */
export function cosines(vectors) {
  return vectors.map((a) => vectors.map((b) => a.reduce((sum, value, i) => sum + value * b[i], 0)));
}

/**
 * Points whose distances follow the cosines, by gradient descent on the stress (Zheng, Pawar and Goodman, 2018).
 * With `previous` points for most of them it takes small steps from there, so that the map drifts and never flips.
 * @param {number[][]} similarity
 * @param {(Point | undefined)[]} previous
 */
export function embed(similarity, previous) {
  const warm = previous.filter(Boolean).length > previous.length / 2;
  /** @param {number} i */
  const onCircle = (i) => ({ x: Math.cos(i * GOLDEN_ANGLE), y: Math.sin(i * GOLDEN_ANGLE) });
  const points = previous.map((point, i) => (warm && point ? { ...point } : onCircle(i)));
  const pairs = similarity.flatMap((row, i) =>
    row.slice(0, i).map((cosine, j) => ({ i, j, length: Math.max(0.02, 1 - cosine) ** CONTRAST })));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const step = (warm ? 0.02 : 1) * 0.9 ** sweep;
    for (const { i, j, length } of pairs) {
      const newcomer = warm && sweep < SWEEPS / 4 && !previous[i] !== !previous[j];
      const pull = Math.min(1, step / length ** 2) / 2;
      const shares = newcomer ? [i, j].map((k) => (previous[k] ? 0 : Math.min(1, 4 * pull))) : [pull, pull];
      approach(points[i], points[j], length, shares);
    }
  }
  return points;
}

/**
 * Moves two points towards the distance `length`, each by its share of the way.
 * @param {Point} a
 * @param {Point} b
 * @param {number} length
 * @param {number[]} shares
 */
function approach(a, b, length, [shareOfA, shareOfB]) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const excess = 1 - length / (Math.hypot(dx, dy) || 1e-6);
  a.x += dx * excess * shareOfA;
  a.y += dy * excess * shareOfA;
  b.x -= dx * excess * shareOfB;
  b.y -= dy * excess * shareOfB;
}

/**
 * The centres of labels of the given sizes, stretched to fill the frame and pushed off each other.
 * @param {Point[]} points
 * @param {Size[]} sizes
 * @param {Size} frame
 * @returns {Point[]}
 */
export function fit(points, sizes, frame) {
  const boxes = sizes.map((size) => ({ ...size, x: 0, y: 0 }));
  for (const [axis, extent] of /** @type {const} */ ([["x", "width"], ["y", "height"]])) {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    boxes.forEach((box, i) => (box[axis] = frame[extent] * (0.07 + 0.86 * ((values[i] - low) / (high - low) || 0))));
  }
  for (let pass = 0; pass < SEPARATION_PASSES; pass++) {
    boxes.forEach((a, i) => boxes.slice(0, i).forEach((b) => separate(a, b)));
    for (const box of boxes) {
      box.x = Math.min(Math.max(box.x, box.width / 2), frame.width - box.width / 2);
      box.y = Math.min(Math.max(box.y, box.height / 2), frame.height - box.height / 2);
    }
  }
  return boxes;
}

/**
 * @param {Point & Size} a
 * @param {Point & Size} b
 */
function separate(a, b) {
  const across = (a.width + b.width) / 2 - Math.abs(a.x - b.x);
  const down = (a.height + b.height) / 2 - Math.abs(a.y - b.y);
  if (across <= 0 || down <= 0) return;
  const axis = across < down ? "x" : "y";
  const overlap = Math.min(across, down);
  const push = (a[axis] < b[axis] ? -overlap : overlap) / 2;
  a[axis] += push;
  b[axis] -= push;
}

/**
 * Each point's parent in the tree that joins them all by the greatest cosines, from point 0 (Prim).
 * @param {number[][]} similarity
 */
export function spanningTree(similarity) {
  const parents = similarity.map(() => 0);
  const outside = new Set([...similarity.keys()].slice(1));
  /** @param {number} i */
  const strength = (i) => similarity[i][parents[i]];
  while (outside.size > 0) {
    const next = [...outside].reduce((a, b) => (strength(b) > strength(a) ? b : a));
    outside.delete(next);
    for (const i of outside) if (similarity[i][next] > strength(i)) parents[i] = next;
  }
  return parents;
}
