// The geometry of a set of cells, given as boxes of [column, row, width, height], and of lines.

const MOVES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** The smallest box round some boxes. */
export function extent(boxes) {
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [column, row, width, height] of boxes) {
    [west, south] = [Math.min(west, column), Math.min(south, row)];
    [east, north] = [Math.max(east, column + width), Math.max(north, row + height)];
  }
  return [west, south, east - west, north - south];
}

/** One byte for each cell of the extent, and of an empty border round it. */
function maskOf(boxes) {
  const [west, south, columns, rows] = extent(boxes);
  const [left, bottom, stride] = [west - 1, south - 1, columns + 2];
  const cells = new Uint8Array(stride * (rows + 2));
  for (const [column, row, width, height] of boxes) {
    for (let line = row; line < row + height; line += 1) {
      const first = (line - bottom) * stride + column - left;
      cells.fill(1, first, first + width);
    }
  }
  return { cells, stride, left, bottom };
}

/** Returns a quick test of whether a cell is in any of these boxes. */
export function covering(boxes) {
  if (!boxes.length) return () => false;
  const { cells, stride, left, bottom } = maskOf(boxes);
  return (column, row) =>
    column >= left && column < left + stride && cells[(row - bottom) * stride + column - left] > 0;
}

/** The rims, as closed lists of corners: anticlockwise round the cells, clockwise round holes. */
export function rims(boxes) {
  if (!boxes.length) return [];
  const { cells, stride, left, bottom } = maskOf(boxes);
  const exits = new Uint8Array(cells.length); // a bit for each of MOVES, from a cell's south-west
  for (let at = 0; at < cells.length; at += 1) {
    if (!cells[at]) continue;
    if (!cells[at - stride]) exits[at] |= 1;
    if (!cells[at + 1]) exits[at + 1] |= 2;
    if (!cells[at + stride]) exits[at + stride + 1] |= 4;
    if (!cells[at - 1]) exits[at + stride] |= 8;
  }
  const found = [];
  for (let first = 0; first < exits.length; first += 1) {
    if (!exits[first]) continue;
    const corners = [];
    for (let [at, last] = [first, -1]; exits[at];) {
      const move = 31 - Math.clz32(exits[at]);
      if (move !== last) corners.push([left + (at % stride), bottom + Math.floor(at / stride)]);
      exits[at] ^= 1 << move;
      [at, last] = [at + MOVES[move][0] + MOVES[move][1] * stride, move];
    }
    found.push([...corners, corners[0]]);
  }
  return found;
}

/** The largest box within the cells, which is where their name belongs. */
export function core(boxes) {
  if (boxes.length === 1) return boxes[0];
  const { cells, stride, left, bottom } = maskOf(boxes);
  const depths = new Int32Array(stride); // of the filled cells below each cell of a row
  let best = [0, 0, 0, 0];
  for (let row = 0; row * stride < cells.length; row += 1) {
    const rising = [0];
    for (let column = 1; column < stride; column += 1) {
      depths[column] = cells[row * stride + column] ? depths[column] + 1 : 0;
      while (depths[rising.at(-1)] > depths[column]) {
        const height = depths[rising.pop()];
        const width = column - rising.at(-1) - 1;
        if (width * height <= best[2] * best[3]) continue;
        best = [left + column - width, bottom + row + 1 - height, width, height];
      }
      rising.push(column);
    }
  }
  return best;
}

export const apart = ([ax, ay], [bx, by]) => Math.hypot(ax - bx, ay - by);
export const between = ([ax, ay], [bx, by], share) => [
  ax + share * (bx - ax),
  ay + share * (by - ay),
];

/** The point between `a` and `b` that is nearest to `point`. */
export function nearestOn(a, b, point) {
  const along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1]);
  return between(a, b, Math.min(Math.max(along / apart(a, b) ** 2 || 0, 0), 1));
}

/** A line of fewer points, which strays by at most `tolerance` (Douglas and Peucker). */
export function simplified(points, tolerance) {
  const [first, last] = [points[0], points.at(-1)];
  let [farthest, most] = [0, tolerance];
  points.forEach((point, index) => {
    const gap = apart(point, nearestOn(first, last, point));
    if (gap > most) [farthest, most] = [index, gap];
  });
  if (!farthest) return points.length > 1 ? [first, last] : points;
  const before = simplified(points.slice(0, farthest + 1), tolerance);
  return [...before.slice(0, -1), ...simplified(points.slice(farthest), tolerance)];
}
