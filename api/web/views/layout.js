// Placing a network in rows that fill the reader's window. A tier's rows lie below those of the tiers before.

import { cross, edgesAt, spread, treesOf } from "./forest.js";

export const NODE_HEIGHT = 22;
const [GAP, SIDE, TOP, BOTTOM, BAND_GAP] = [10, 48, 38, 50, 24];
const [TIGHT_ROW, LOOSE_ROW] = [42, 84];
const [FULLNESS, MOST_TIDIED] = [0.72, 250];

const widthOf = (nodes) => d3.sum(nodes, (node) => node.width + GAP);

/** Give each node an x and a y. The whole has the window's size, or its shape if the network needs more room. */
export function layOut(network, viewWidth, viewHeight) {
  const size = inRows(network, viewWidth, viewHeight);
  // Outside a cell, a forest gives up its rows if its edges would cross in them.
  const trees = !network.tiers.some(Boolean) && treesOf(network);
  const tangled = trees && (network.edges.some(({ from, to }) => from.y === to.y) || crossings(network.edges) > 0);
  return tangled ? spread(network, trees, viewWidth, viewHeight) : size;
}

function inRows({ nodes, edges, tiers }, viewWidth, viewHeight) {
  const members = d3.groups(nodes, (node) => node.tier).sort(([a], [b]) => a - b);
  const fixed = TOP + BOTTOM + BAND_GAP * d3.sum(d3.pairs(members), ([[a], [b]]) => tiers[a] !== tiers[b]);
  // Receptors lie side by side in the membrane, whatever edges join them.
  const levels = members.map(([, own]) => (own.every((node) => node.data.role === "receptor") ? [own] : levelsOf(own, edges)));
  const sparse = edges.length < 1.6 * nodes.length;
  let [scale, rows] = [Math.max(1, (d3.max(nodes, (node) => node.width) + 3 * SIDE) / viewWidth || 1), []];
  const pitch = () => (scale * viewHeight - fixed) / Math.max(rows.length - 1, 1);
  for (; ; scale *= 1.06) {
    // A chain reads best with a row for each step; a tangle, in a few wide rows.
    rows = rowsOf(levels, scale * viewWidth - 2 * SIDE, (scale * viewHeight - fixed) / (sparse ? TIGHT_ROW : 1.4 * TIGHT_ROW) + 1);
    if (pitch() >= TIGHT_ROW * (scale > 1.5 ? 1.2 : 0.85)) break;
  }
  let y = TOP;
  for (const [i, row] of rows.entries()) {
    if (i) y += Math.min(pitch(), LOOSE_ROW) + (tiers[row[0].tier] === tiers[rows[i - 1][0].tier] ? 0 : BAND_GAP);
    for (const node of row) node.y = y;
  }
  arrange(rows, edges, scale * viewWidth - 2 * SIDE, sparse ? 100 : 200);
  for (const node of nodes) node.x += SIDE;
  return { width: scale * viewWidth, height: y + BOTTOM };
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
  const layered = tiers.map((levels) => levels.flatMap((level) => dealt(level, needed(level, 0.97), room)));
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
  let [done, used] = [0, 0];
  for (const node of nodes) {
    if (used && (done + node.width / 2 > share * rows.length || used + node.width + GAP > room)) {
      rows.push([]);
      used = 0;
    }
    rows.at(-1).push(node);
    [done, used] = [done + node.width + GAP, used + node.width + GAP];
  }
  return rows;
}

/** Nodes move towards their neighbours and trade places, from several seeded starts. The tidiest outcome stays. */
function arrange(rows, edges, room, widest) {
  const nodes = rows.flat();
  const own = edgesAt(nodes, edges);
  const [random, small] = [d3.randomLcg(0.5), edges.length <= MOST_TIDIED];
  const tries = d3.range(small ? 8 : 1).map(() => {
    for (const node of nodes) node.x = room * random();
    for (let sweep = 0; sweep < 12; sweep++) {
      if (sweep % 3 === 2 && sweep < 9) trade(rows, own, room, random);
      for (const row of sweep % 2 ? rows.toReversed() : rows) settle(row, own, room, widest);
    }
    return { places: nodes.map(({ x, y }) => ({ x, y })), cost: small ? crossings(edges) + d3.sum(edges, strain) / 60 : 0 };
  });
  d3.least(tries, (tried) => tried.cost).places.forEach((place, i) => Object.assign(nodes[i], place));
  const shift = (room - d3.min(nodes, (node) => node.x - node.width / 2) - d3.max(nodes, (node) => node.x + node.width / 2)) / 2;
  for (const node of nodes) node.x += shift;
}

/** A row in the order that its neighbours ask for, with part of its spare room dealt out evenly against bunching. */
function settle(row, own, room, widest) {
  for (const node of row) node.wish = d3.mean(own.get(node), ({ from, to }) => (from === node ? to : from).x) ?? node.x;
  row.sort((a, b) => a.wish - b.wish);
  const padding = Math.min(widest, (0.75 * (room - widthOf(row))) / row.length);
  let used = 0;
  const packed = row.map((node) => (used += node.width + GAP + padding) - (node.width + GAP + padding) / 2);
  const shifts = row.map((node, i) => node.wish - packed[i]);
  let [high, low] = [-Infinity, Infinity];
  const rising = shifts.map((shift) => (high = Math.max(high, shift)));
  const falling = shifts.toReversed().map((shift) => (low = Math.min(low, shift))).reverse();
  row.forEach((node, i) => (node.x = packed[i] + Math.max(0, Math.min(room - used, (rising[i] + falling[i]) / 2))));
}

/** Long edges cost, and so do those that fail to point downwards. */
const strain = ({ from, to, data }) => Math.hypot(from.x - to.x, from.y - to.y) + (to.y > from.y ? 0 : data.directed === false ? 40 : 500);

/** Two nodes of one tier trade rows wherever that lessens the strain on their edges. */
function trade(rows, own, room, random) {
  const pick = (items) => Math.floor(random() * items.length);
  const cost = (a, b) => d3.sum(own.get(a), strain) + d3.sum(own.get(b), strain);
  const swap = (a, b) => ([a.x, a.y, b.x, b.y] = [b.x, b.y, a.x, a.y]);
  for (const tier of d3.group(rows, (row) => row[0].tier).values()) {
    for (let tries = tier.length > 1 ? 12 * tier.flat().length : 0; tries > 0; tries--) {
      const [upper, lower] = [tier[pick(tier)], tier[pick(tier)]];
      const [i, j] = [pick(upper), pick(lower)];
      const [a, b] = [upper[i], lower[j]];
      if (upper === lower || Math.max(widthOf(upper) + b.width - a.width, widthOf(lower) + a.width - b.width) > room) continue;
      const before = cost(a, b);
      swap(a, b);
      if (cost(a, b) < before) [upper[i], lower[j]] = [b, a];
      else swap(a, b);
    }
  }
}

function crossings(edges) {
  let count = 0;
  for (const [i, edge] of edges.entries()) for (let j = 0; j < i; j++) count += cross(edge, edges[j]);
  return count;
}
