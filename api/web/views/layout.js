// Placing a network in rows that fill the reader's window. A tier's rows lie below those of the tiers before.

export const NODE_HEIGHT = 22;
const [GAP, SIDE, TOP, BOTTOM, BAND_GAP] = [10, 34, 40, 46, 26];
const [TIGHT_ROW, LOOSE_ROW] = [40, 76];
const FULLNESS = 0.72;

const widthOf = (nodes) => d3.sum(nodes, (node) => node.width + GAP);

/** Give each node an x and a y. The whole is at least as wide as the window, and grows with the network. */
export function layOut({ nodes, edges, tiers }, viewWidth, viewHeight) {
  const area = (widthOf(nodes) / FULLNESS) * TIGHT_ROW;
  const width = Math.max(viewWidth, Math.sqrt((area * viewWidth) / viewHeight), d3.max(nodes, (node) => node.width) + 3 * SIDE || 0);
  const room = width - 2 * SIDE;
  const members = d3.groups(nodes, (node) => node.tier).sort(([a], [b]) => a - b);
  const bandChanges = d3.sum(d3.pairs(members), ([[a], [b]]) => tiers[a] !== tiers[b]);
  const spare = viewHeight - TOP - BOTTOM - bandChanges * BAND_GAP;
  const mostRows = Math.max(spare / TIGHT_ROW + 1, nodes.length <= 80 ? 12 : 0);
  const rows = rowsOf(members.map(([, own]) => levelsOf(own, edges)), room, mostRows);
  const pitch = Math.min(LOOSE_ROW, Math.max(nodes.length > 150 ? 1.3 * TIGHT_ROW : TIGHT_ROW, spare / Math.max(rows.length - 1, 1)));
  let y = TOP;
  for (const [i, row] of rows.entries()) {
    if (i) y += pitch + (tiers[row[0].tier] === tiers[rows[i - 1][0].tier] ? 0 : BAND_GAP);
    for (const node of row) node.y = y;
  }
  arrange(rows, edges, room);
  for (const node of nodes) node.x += SIDE;
  return { width, height: y + BOTTOM };
}

/** A tier's nodes by their longest way down from its top. Of a loop, the edge met last goes upwards. */
function levelsOf(nodes, edges) {
  const inner = edges.filter(({ from, to }) => from.tier === nodes[0].tier && to.tier === from.tier);
  const [into, out] = [d3.group(inner, (edge) => edge.to), d3.group(inner, (edge) => edge.from)];
  const [seen, order] = [new Set(), []];
  function visit(node) {
    if (seen.has(node)) return;
    seen.add(node);
    for (const edge of out.get(node) ?? []) visit(edge.to);
    order.push(node);
  }
  [...nodes.filter((node) => !into.has(node)), ...nodes].forEach(visit);
  const level = new Map();
  for (const node of order.reverse()) level.set(node, 1 + (d3.max(into.get(node) ?? [], ({ from }) => level.get(from)) ?? -1));
  return d3.groups(order, (node) => level.get(node)).sort(([a], [b]) => a - b).map(([, own]) => own);
}

/** A row for each level while there is room; the deepest tiers give up theirs first. */
function rowsOf(tiers, room, mostRows) {
  const needed = (nodes, fullness) => Math.ceil(widthOf(nodes) / (fullness * room));
  const layered = tiers.map((levels) => levels.flatMap((level) => dealt(level, needed(level, 0.92), room)));
  const least = tiers.map((levels) => needed(levels.flat(), FULLNESS));
  const counts = layered.map((rows) => rows.length);
  while (d3.sum(counts) > mostRows) {
    const deepest = d3.maxIndex(counts, (count, i) => count / least[i]);
    if (counts[deepest] <= least[deepest]) break;
    counts[deepest] -= 1;
  }
  return tiers.flatMap((levels, i) => (counts[i] === layered[i].length ? layered[i] : dealt(levels.flat(), counts[i], room)));
}

/** Nodes in their order, in about `count` rows of equal length. */
function dealt(nodes, count, room) {
  const [rows, share] = [[[]], widthOf(nodes) / count];
  let done = 0;
  for (const node of nodes) {
    const full = done + node.width / 2 > share * rows.length || widthOf([...rows.at(-1), node]) > room;
    if (full && rows.at(-1).length) rows.push([]);
    rows.at(-1).push(node);
    done += node.width + GAP;
  }
  return rows;
}

/** Each node moves towards its neighbours, from several seeded starts. The one with the fewest crossings stays. */
function arrange(rows, edges, room) {
  const nodes = rows.flat();
  const ends = d3.rollup(edges.flatMap(({ from, to }) => [[from, to], [to, from]]), (own) => own.map((pair) => pair[1]), (pair) => pair[0]);
  const random = d3.randomLcg(0.5);
  const tries = d3.range(edges.length <= 250 ? 10 : 1).map(() => {
    for (const node of nodes) node.x = room * random();
    for (let sweep = 0; sweep < 14; sweep++) {
      for (const row of sweep % 2 ? rows.toReversed() : rows) settle(row, ends, room, sweep < 11 ? 0.85 : 0.55);
    }
    return { xs: nodes.map((node) => node.x), cost: edges.length <= 250 ? untidiness(edges) : 0 };
  });
  d3.least(tries, (tried) => tried.cost).xs.forEach((x, i) => (nodes[i].x = x));
  const shift = (room - d3.min(nodes, (node) => node.x - node.width / 2) - d3.max(nodes, (node) => node.x + node.width / 2)) / 2;
  for (const node of nodes) node.x += shift;
}

/** `spread` is the share of the row's spare room that is dealt out evenly, against bunching. */
function settle(row, ends, room, spread) {
  for (const node of row) node.wish = d3.mean(ends.get(node) ?? [node], (other) => other.x);
  row.sort((a, b) => a.wish - b.wish);
  const padding = Math.min(90, (spread * (room - widthOf(row))) / row.length);
  let used = 0;
  const packed = row.map((node) => (used += node.width + GAP + padding) - (node.width + GAP + padding) / 2);
  const shifts = row.map((node, i) => node.wish - packed[i]);
  let [high, low] = [-Infinity, Infinity];
  const rising = shifts.map((shift) => (high = Math.max(high, shift)));
  const falling = shifts.toReversed().map((shift) => (low = Math.min(low, shift))).reverse();
  row.forEach((node, i) => (node.x = packed[i] + Math.max(0, Math.min(room - used, (rising[i] + falling[i]) / 2))));
}

function untidiness(edges) {
  const side = (a, b, c) => Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
  const parts = (e, f) => side(e.from, e.to, f.from) * side(e.from, e.to, f.to) < 0;
  let cost = 0;
  for (const [i, edge] of edges.entries()) {
    cost += Math.abs(edge.from.x - edge.to.x) / 60;
    for (let j = 0; j < i; j++) cost += parts(edge, edges[j]) && parts(edges[j], edge);
  }
  return cost;
}
