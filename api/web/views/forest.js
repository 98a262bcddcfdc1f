// Placing a forest so that no edges cross. It starts from Felsenstein's equal-angle drawing, which has no crossing,
// and anneals by moves that make none.

const [AREA, LENGTH, SQUASH, REACH] = [5000, 44, 1.7, 150];
const [SIDE, TOP, HALF_HEIGHT] = [14, 22, 11];
const EFFORT = 8e6; // sweeps times nodes squared

const side = (a, b, c) => Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
const parts = (e, f) => side(e.from, e.to, f.from) * side(e.from, e.to, f.to) < 0;
export const cross = (e, f) => parts(e, f) && parts(f, e);

export function edgesAt(nodes, edges) {
  const own = new Map(nodes.map((node) => [node, []]));
  for (const edge of edges) for (const end of [edge.from, edge.to]) own.get(end).push(edge);
  return own;
}

/** The trees under one root, none of whose branches has over half of the nodes; or null if the edges close a loop. */
export function treesOf({ nodes, edges }) {
  const own = edgesAt(nodes, edges);
  const open = new Map(nodes.map((node) => [node, { node, children: [], size: 1, left: own.get(node).length }]));
  const [leaves, trees] = [[...open.values()].filter(({ left }) => left < 2), []];
  let root = null;
  for (const leaf of leaves) {
    if (2 * leaf.size > nodes.length) {
      root = leaf;
      continue;
    }
    open.delete(leaf.node);
    const parent = own.get(leaf.node).map(({ from, to }) => open.get(from) ?? open.get(to)).find(Boolean);
    (parent?.children ?? trees).push(leaf);
    if (!parent) continue;
    parent.size += leaf.size;
    if (--parent.left === 1) leaves.push(parent);
  }
  return [...open.values()].some(({ left }) => left) ? null : { node: root?.node, children: [...(root?.children ?? []), ...trees] };
}

/** Give each node an x and a y, in a field of about the window's shape. */
export function spread({ nodes, edges }, trees, viewWidth, viewHeight) {
  const slack = Math.max(1, Math.sqrt(nodes.length / 120)); // a large forest is annealed less, and needs more room
  const scale = Math.max(1, Math.sqrt((AREA * slack * nodes.length) / (viewWidth * viewHeight)));
  const [width, height] = [scale * viewWidth, scale * viewHeight];
  fan(trees, 0, 2 * Math.PI, 0, 0);
  for (const [axis, reach] of [["x", (width - d3.max(nodes, (node) => node.width)) / 2 - SIDE], ["y", height / 2 - TOP]]) {
    const fitted = d3.scaleLinear(d3.extent(nodes, (node) => node[axis]), [-reach, reach]);
    for (const node of nodes) node[axis] = fitted(node[axis]);
  }
  anneal(nodes, edges, slack * width, slack * height, Math.min(1.5, Math.sqrt((width * height) / (AREA * slack * nodes.length))));
  const [left, top] = [d3.min(nodes, (node) => node.x - node.width / 2) - SIDE, d3.min(nodes, (node) => node.y) - TOP];
  for (const node of nodes) [node.x, node.y] = [node.x - left, node.y - top];
  return { width: d3.max(nodes, (node) => node.x + node.width / 2) + SIDE, height: d3.max(nodes, (node) => node.y) + TOP, straight: true };
}

/** Each branch keeps to a wedge of its own, as wide as its share of the nodes, but convex. */
function fan({ node, children }, start, angle, x, y) {
  Object.assign(node ?? {}, { x, y });
  const total = d3.sum(children, (child) => child.size);
  for (const child of children) {
    const [share, length] = [Math.min(Math.PI, (angle * child.size) / total), Math.sqrt(children.length + child.children.length)];
    fan(child, start, share, x + length * Math.cos(start + share / 2), y + length * Math.sin(start + share / 2));
    start += share;
  }
}

/** How deep an edge runs into a node's box and the air round it, from 0 to 1. */
function grazing({ from, to }, node) {
  const [rx, ry] = [node.width / 2 + 12, HALF_HEIGHT + 9];
  const [x, y, dx, dy] = [(node.x - from.x) / rx, (node.y - from.y) / ry, (to.x - from.x) / rx, (to.y - from.y) / ry];
  const along = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy)));
  return Math.max(0, 1 - (x - along * dx) ** 2 - (y - along * dy) ** 2);
}

/** Within a field about the origin. The more `ease`, the further nodes keep apart. */
function anneal(nodes, edges, width, height, ease) {
  const [own, random] = [edgesAt(nodes, edges), d3.randomLcg(0.5)];

  function cost(node, mine, near, passing) {
    if (Math.abs(2 * node.x) > width - node.width - 2 * SIDE || Math.abs(2 * node.y) > height - 2 * TOP) return Infinity;
    let sum = 0;
    for (const edge of passing) {
      for (const one of mine) if (cross(one, edge)) return Infinity;
      sum += 12 * grazing(edge, node);
    }
    for (const { from, to } of mine) sum += (((from.x - to.x) / SQUASH) ** 2 + (from.y - to.y) ** 2) / (ease * LENGTH) ** 2;
    for (const other of near) {
      const gap = Math.max(Math.abs(other.x - node.x) - (other.width + node.width) / 2, Math.abs(other.y - node.y) - 2 * HALF_HEIGHT);
      sum += (gap < 4 ? 20 + 2 * (4 - gap) : 0) + 4 * Math.max(0, 1 - gap / (ease * LENGTH)) ** 3;
      for (const edge of mine) if (edge.from !== other && edge.to !== other) sum += 12 * grazing(edge, other);
    }
    return sum;
  }

  const sweeps = Math.min(120, Math.floor(EFFORT / nodes.length ** 2));
  for (let sweep = 0; sweep < sweeps; sweep++) {
    const heat = 1 - sweep / sweeps;
    for (const node of nodes) {
      // Only what lies about the node and its edges can change the cost of a move.
      const mine = own.get(node);
      const ends = [node, ...mine.map(({ from, to }) => (from === node ? to : from))];
      const [[left, right], [top, bottom]] = ["x", "y"].map((axis) => d3.extent(ends, (end) => end[axis]));
      const within = (a, b) => Math.max(a.x, b.x) > left - REACH && Math.min(a.x, b.x) < right + REACH && Math.max(a.y, b.y) > top - REACH / SQUASH && Math.min(a.y, b.y) < bottom + REACH / SQUASH;
      const [near, passing] = [nodes.filter((other) => other !== node && within(other, other)), edges.filter(({ from, to }) => from !== node && to !== node && within(from, to))];
      let now = cost(node, mine, near, passing);
      for (let tries = 0; tries < 4; tries++) {
        const [{ x, y }, origin] = [node, tries ? node : ends.at(-1)]; // one try leaps to a neighbour's side
        const step = REACH * (tries ? 0.5 * random() * (0.2 + heat) : 0.75);
        Object.assign(node, { x: origin.x + step * (2 * random() - 1), y: origin.y + (step * (2 * random() - 1)) / SQUASH });
        const then = cost(node, mine, near, passing);
        if (then < now - 4 * heat ** 2 * Math.log(random())) now = then;
        else Object.assign(node, { x, y });
      }
    }
  }
}
