// Drawing a placed network as SVG. Looks are attributes, so a saved picture needs no style sheet.
// Zooming moves proteins apart but keeps their size; where names would collide, the lesser proteins become dots.

import { NODE_HEIGHT } from "./layout.js";
import { ACCENT, INK } from "./looks.js";

export const FONT = "Inter, 'Helvetica Neue', Arial, 'Liberation Sans', sans-serif";
const [FONT_SIZE, DOT, TIP, MOST_ROUTED] = [12, 4, 7, 400];
const ruler = document.createElement("canvas").getContext("2d");
let gradients = 0;

export function textWidth(text, size = FONT_SIZE, weight = 400) {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

export const nodeWidth = ({ shape, text }) => (shape === "gate" ? 34 : Math.max(34, textWidth(text) + (shape === "hexagon" ? 19 : 14)));

/** Draw at `scale`. What is `lit` stands out from the rest. */
export function draw(group, scene, scale, lit) {
  const at = placed(scene, scale, lit);
  const rows = scene.edges.length <= MOST_ROUTED ? d3.groups(at.values(), (box) => Math.round(box.y)).sort(([a], [b]) => a - b) : [];
  group.selectChildren().remove();
  backdrop(group.append("g"), scene, scale);
  const haze = scene.straight ? 1 : Math.min(1, Math.max(0.16, (220 * Math.min(scale, 2)) / scene.edges.length));
  const layer = (name, opacity) => group.append("g").attr("class", name).attr("opacity", opacity);
  const [back, dim] = [layer("rest", lit ? 0.25 * haze : haze), layer("rest", lit ? 0.45 : 1)];
  const [front, bright] = lit ? [layer("lit", 1), layer("lit", 1)] : [];
  for (const edge of scene.edges) {
    const isLit = lit?.edges.has(edge);
    const look = isLit && lit.edges.size < 20 ? { ...edge.look, width: Math.max(1.6, edge.look.width), colour: edge.look.colour === ACCENT ? ACCENT : INK } : edge.look;
    const [from, to] = [at.get(edge.from), at.get(edge.to)];
    const points = scene.straight ? [rim(from, to, 0), rim(to, from, look.tip === "bar" ? 4 : 0)] : route(from, to, rows, look.tip);
    const drawn = drawLine((isLit ? front : back).append("g").attr("class", "edge").datum(edge), points, look);
    drawn.select("path").clone().attr("stroke", "none").attr("stroke-width", 9).attr("pointer-events", "stroke");
  }
  for (const [node, box] of d3.sort(at, ([, { dot }]) => !dot)) {
    const drawn = (lit?.nodes.has(node) ? bright : dim).append("g").attr("class", "node").attr("data-id", node.id).datum(node);
    const look = node === lit?.chosen ? { ...node.look, border: INK, borderWidth: 2.4 } : node.look;
    drawNode(drawn.attr("transform", `translate(${box.x.toFixed(1)} ${box.y.toFixed(1)})`), box.dot ? { ...look, shape: "pill", text: "" } : look, 2 * box.rx, 2 * box.ry);
    drawn.append("title").text(node.label === node.id ? node.id : `${node.label} · ${node.id}`);
  }
  return { dots: d3.sum(at.values(), (box) => box.dot) };
}

function placed({ nodes, straight }, scale, lit) {
  const [at, named] = [new Map(), []];
  for (const node of d3.sort(nodes, (n) => n !== lit?.chosen, (n) => !lit?.nodes.has(n), (n) => -n.importance)) {
    const box = { x: scale * node.x, y: scale * node.y, rx: node.width / 2, ry: node.look.shape === "gate" ? 8 : NODE_HEIGHT / 2, dot: false };
    const air = scale < 0.75 && !lit?.nodes.has(node) && (straight || node.data.role === "intermediate") ? 40 : 2; // so that edges show between
    const collides = (other) => Math.abs(other.y - box.y) < other.ry + box.ry + 2 && Math.abs(other.x - box.x) < other.rx + box.rx + air;
    if (scale < 1 && named.some(collides)) Object.assign(box, { rx: DOT, ry: DOT, dot: true });
    else named.push(box);
    at.set(node, box);
  }
  return at;
}

/** Where the line to another's centre leaves a box, and the `air` round it. */
function rim({ x, y, rx, ry }, other, air) {
  const share = Math.min(0.5, ((Math.abs(other.x - x) / (rx + air)) ** 6 + (Math.abs(other.y - y) / (ry + air)) ** 6) ** (-1 / 6));
  return [x + share * (other.x - x), y + share * (other.y - y)];
}

/** From the tail's rim to the head's, round the proteins of the rows between. */
function route(from, to, rows, tip) {
  const way = Math.abs(to.y - from.y) < NODE_HEIGHT ? 0 : Math.sign(to.y - from.y);
  const slant = (to.x - from.x) / (Math.abs(to.x - from.x) + Math.abs(to.y - from.y) + 1);
  const port = (box, share) => box.x + share * Math.max(0, box.rx - 9);
  if (!way) {
    const side = to.x > from.x ? -1 : 1; // so that an edge and its reverse take different sides
    const [start, end] = [[port(from, slant * 0.6), from.y + side * from.ry], [port(to, -slant * 0.6), to.y + side * to.ry]];
    const bulge = side * Math.min(26, 12 + Math.abs(to.x - from.x) / 14);
    return from === to ? [[from.x - 6, start[1]], [from.x, from.y + 30], [from.x + 6, end[1]]] : [start, [0.8 * start[0] + 0.2 * end[0], start[1] + bulge], [0.2 * start[0] + 0.8 * end[0], end[1] + bulge], end];
  }
  const aside = (way < 0 ? 0.35 : 0) + (tip === "bar" ? 0.3 : 0);
  const [start, end] = [[port(from, 0.7 * slant + aside), from.y + way * from.ry], [port(to, aside - 0.7 * slant), to.y - way * to.ry]];
  const points = [start];
  for (const [y, boxes] of way > 0 ? rows : rows.toReversed()) {
    if (way * (y - from.y) < NODE_HEIGHT || way * (to.y - y) < NODE_HEIGHT) continue;
    const [x0, y0] = points.at(-1);
    const x = x0 + ((end[0] - x0) * (y - y0)) / (end[1] - y0);
    const blocker = boxes.find((box) => Math.abs(box.x - x) < box.rx + 3);
    if (!blocker || Math.abs(end[0] - x0) > 2 * Math.abs(end[1] - y0)) continue;
    const beside = blocker.x + (x < blocker.x ? -1 : 1) * (blocker.rx + 6);
    points.push([beside, y - way * 14], [beside, y + way * 14]);
  }
  const [x0, y0] = points.at(-1);
  const lean = Math.min(Math.abs(end[1] - y0) / 2.5, 22);
  const drift = Math.max(-1.6 * lean, Math.min(1.6 * lean, ((x0 - end[0]) * lean) / Math.abs(end[1] - y0) / 1.5));
  return [...points, [end[0] + drift, end[1] - way * lean], end];
}

const curve = d3.line().curve(d3.curveBasis).digits(1);

export function drawLine(group, points, { width, colour, tip, dashed }) {
  const [[x0, y0], [x, y]] = points.slice(-2);
  const length = Math.hypot(x - x0, y - y0) || 1;
  const along = (back, across) => [x - (back * (x - x0) + across * (y - y0)) / length, y - (back * (y - y0) - across * (x - x0)) / length];
  const size = TIP + width / 2;
  const stop = along(Math.min({ arrow: size - 1, bar: 3, none: 0 }[tip], length - 0.5), 0);
  group.append("path").attr("d", curve([...points.slice(0, -1), stop])).attr("fill", "none").attr("stroke", colour)
    .attr("stroke-width", width.toFixed(2)).attr("stroke-dasharray", dashed ? "5 3" : null);
  const corners = { arrow: [[0, 0], [size, 0.45 * size], [size, -0.45 * size]], bar: [[1.5, 5.5], [4, 5.5], [4, -5.5], [1.5, -5.5]] }[tip];
  if (corners) group.append("polygon").attr("points", corners.flatMap((corner) => along(...corner).map((n) => n.toFixed(1)))).attr("fill", colour);
  return group;
}

export function drawNode(group, { shape = "pill", fill = [["#ffffff", 1]], border = "#7c8898", borderWidth = 1, text, ink }, width, height) {
  const [rx, ry] = [width / 2, height / 2];
  const notch = rx - 0.62 * ry;
  const outline = shape === "hexagon"
    ? group.append("polygon").attr("points", [-rx, 0, -notch, -ry, notch, -ry, rx, 0, notch, ry, -notch, ry])
    : group.append("rect").attr("x", -rx).attr("y", -ry).attr("width", width).attr("height", height).attr("rx", shape === "rectangle" ? 2 : ry);
  outline.attr("fill", fill.length > 1 ? stripes(group, fill) : fill[0][0]).attr("stroke", border).attr("stroke-width", borderWidth);
  const size = shape === "gate" ? 11 : FONT_SIZE;
  if (text) group.append("text").attr("y", 0.35 * size).attr("font-size", size).attr("text-anchor", "middle").attr("fill", ink).text(text);
}

function stripes(group, fill) {
  const gradient = group.append("linearGradient").attr("id", `stripes-${gradients++}`);
  let offset = 0;
  for (const [colour, share] of fill) {
    for (const edge of [offset, (offset += share)]) gradient.append("stop").attr("offset", edge).attr("stop-color", colour);
  }
  return `url(#${gradient.attr("id")})`;
}

/** The cell: a membrane through the top of its band, a nucleus round its own, and a plain field for any other. */
function backdrop(group, { bands, width }, scale) {
  const box = (inset, top, bottom, radius) =>
    group.append("rect").attr("x", inset).attr("y", top).attr("width", scale * width - 2 * inset).attr("height", Math.max(bottom - top, 0)).attr("rx", radius);
  const margin = Math.max(15, 23 * Math.min(scale, 1));
  const fields = bands.map(({ name, top, bottom }) => ({ name, upper: scale * top - margin - 2, lower: scale * bottom + margin + 2, top: scale * top }));
  const outer = fields.findIndex(({ name }) => /^Membrane|Cytosol|Nucleus/.test(name));
  if (outer >= 0) {
    const top = fields[outer].name.startsWith("Membrane") ? fields[outer].top : fields[outer].upper - 8;
    const bottom = fields.at(-1).lower + 15;
    const inner = fields.findIndex(({ name }, i) => i >= outer && name !== "Membrane");
    box(12, top, bottom, 34).attr("fill", "#fffefb");
    if (inner > outer) box(12, top, (fields[inner - 1].lower + fields[inner].upper) / 2, 0).attr("fill", "#fcf6e8").attr("clip-path", "inset(0 round 34px 34px 0 0)");
    box(12, top, bottom, 34).attr("fill", "none").attr("stroke", "#f5ead0").attr("stroke-width", 8);
    for (const side of [-4, 4]) {
      box(12 + side, top + side, bottom - side, 34 - side).attr("fill", "none").attr("stroke", "#e3cd9d").attr("stroke-width", 3.4)
        .attr("stroke-linecap", "round").attr("stroke-dasharray", "0 4.6");
    }
  }
  let labelled = -Infinity;
  for (const [i, { name, upper, lower, top }] of fields.entries()) {
    if (!name) continue;
    const [onTop, rule] = [i === outer && name.startsWith("Membrane"), (fields[i - 1]?.lower + upper) / 2];
    if (name === "Nucleus") box(24, upper, lower, 22).attr("fill", "#f5f2fc").attr("stroke", "#cfc6ec").attr("stroke-width", 2).attr("stroke-dasharray", "34 5");
    else if (outer < 0) box(10, upper, lower, 12).attr("fill", "#f4f6f8");
    else if (i > outer && fields[i - 1].name !== "Membrane") group.append("path").attr("d", `M22 ${rule}H${scale * width - 22}`).attr("stroke", "#e3cd9d").attr("stroke-dasharray", "2 4");
    const lines = name.split(/ (?=or )/);
    const [middle, half] = [(upper + lower) / 2, d3.max(lines, (line) => textWidth(line, 11)) / 2];
    // A band that is too thin for its name gives way to the wide ones, until the reader zooms in.
    if (!onTop && name !== "Nucleus" && (middle - half < labelled || lower - upper < 1.5 * half)) continue;
    const label = group.append("text").attr("class", "band").attr("font-size", 11).attr("font-style", "italic").attr("fill", "#5f6e83");
    if (onTop) label.attr("x", 30).attr("y", top - 18).text(name);
    else {
      const x = scale < 0.75 ? 11 - 11 * lines.length : name === "Nucleus" ? 43 : 31; // names overhang a shrunken cell
      label.attr("transform", `translate(${x} ${middle}) rotate(-90)`).attr("text-anchor", "middle");
      label.selectAll().data(lines).join("tspan").attr("x", 0).attr("y", (_, line) => 11 * line).text((line) => line);
      labelled = middle + half + 4;
    }
  }
}

/** The key, in lines no wider than `width`. Gives its height. */
export function drawKey(group, key, width) {
  let [x, y] = [0, 10];
  for (const { text, line, ...sample } of key) {
    const [size, length] = [sample.shape === "none" ? 0 : 28, textWidth(text)];
    if (x && x + size + length > width) [x, y] = [0, y + 20];
    const entry = group.append("g").attr("transform", `translate(${x} ${y})`);
    if (line) drawLine(entry, [[0, 0], [23, 0]], line);
    else if (size) drawNode(entry.append("g").attr("transform", "translate(12 0)"), sample, 22, 13);
    entry.append("text").attr("x", size).attr("y", 4).attr("font-size", FONT_SIZE).attr("fill", "#46525f").text(text);
    x += size + length + 16;
  }
  return key.length ? y + 10 : 0;
}
