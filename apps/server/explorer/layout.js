// Placing vectors in the plane. Nothing here touches the page.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */

const SWEEPS = 60;
/** Cosines in many dimensions crowd together. This power spreads them, so that clusters show. */
const CONTRAST = 1.6;
const GOLDEN_ANGLE = 2.4;
/** A label looks for room along a spiral, whose nth point is this many pixels times the root of n from its own. */
const SPIRAL_SCALE = 3;
const SPIRAL_POINTS = 1200;

/**
 * The ith of a series of points that spread evenly round the unit circle.
 * @param {number} i
 */
function onCircle(i) {
  return { x: Math.cos(i * GOLDEN_ANGLE), y: Math.sin(i * GOLDEN_ANGLE) };
}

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
 * The centres of labels of the given sizes, stretched to fill the frame. Each in turn takes the nearest place that is
 * free, or gets none.
 * @param {Point[]} points
 * @param {Size[]} sizes
 * @param {Size} frame
 * @returns {(Point | undefined)[]}
 */
export function fit(points, sizes, frame) {
  const boxes = sizes.map((size) => ({ ...size, x: 0, y: 0 }));
  for (const [axis, extent] of /** @type {const} */ ([["x", "width"], ["y", "height"]])) {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    boxes.forEach((box, i) => (box[axis] = frame[extent] * (0.07 + 0.86 * ((values[i] - low) / (high - low) || 0))));
  }
  /** @type {(Point & Size)[]} */
  const taken = [];
  return boxes.map((box) => {
    const place = freePlace(box, taken, frame);
    if (place) taken.push(place);
    return place;
  });
}

/**
 * @param {Point & Size} box
 * @param {(Point & Size)[]} taken
 * @param {Size} frame
 */
function freePlace({ x, y, width, height }, taken, frame) {
  for (let n = 0; n < SPIRAL_POINTS; n++) {
    const [radius, direction] = [SPIRAL_SCALE * Math.sqrt(n), onCircle(n)];
    const place = {
      x: Math.min(Math.max(x + radius * direction.x, width / 2), frame.width - width / 2),
      y: Math.min(Math.max(y + radius * direction.y, height / 2), frame.height - height / 2),
      width,
      height,
    };
    if (!taken.some((other) => overlap(place, other))) return place;
  }
}

/**
 * @param {Point & Size} a
 * @param {Point & Size} b
 */
function overlap(a, b) {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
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
