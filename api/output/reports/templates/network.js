// Drawing a layout that Python has made. Looks are attributes, so a saved picture needs no style sheet.
// A name only ever becomes a text node.

const data = JSON.parse(document.getElementById("data").textContent);
const linkKey = (tail, head) => tail * data.proteins.length + head;
const linkKeys = (path) => path.slice(1).map((head, i) => linkKey(path[i], head));

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text) element.textContent = text;
  parent.append(element);
  return element;
}

function paint(svg, stripes) {
  if (stripes.length === 1) return stripes[0][0];
  const definitions = svg.firstChild;
  const id = `stripes${definitions.childElementCount}`;
  const gradient = add(definitions, "linearGradient", { id });
  let offset = 0;
  for (const [colour, share] of stripes) {
    add(gradient, "stop", { offset, "stop-color": colour });
    offset += share;
    add(gradient, "stop", { offset, "stop-color": colour });
  }
  return `url(#${id})`;
}

function drawNode(svg, parent, look, x, y, scale = 1) {
  const group = add(parent, "g", { transform: `translate(${x} ${y}) scale(${scale})` });
  const [rx, ry] = look.size.map((length) => length / 2);
  const [tag, outline] = {
    triangle: ["polygon", { points: [0, -ry, rx, ry, -rx, ry] }],
    rectangle: ["rect", { x: -rx, y: -ry, width: 2 * rx, height: 2 * ry }],
    ellipse: ["ellipse", { rx, ry }],
  }[look.shape];
  add(group, tag, { ...outline, fill: paint(svg, look.fill), stroke: data.style.ink, "stroke-width": 0.6 });
  add(group, "text", { y: look.baseline, fill: look.ink, "text-anchor": "middle" }, look.label);
  return group;
}

function drawLink(parent, d, width, colour = "grey") {
  const stroke = data.style[colour];
  return add(parent, "path", { d, fill: "none", stroke, "stroke-width": width, "marker-end": `url(#${colour})` });
}

function drawFrame(layout, legend) {
  const { ink, grey, font, tip } = data.style;
  const [width, height] = [layout.width, layout.height + legend.height];
  const svg = add(document.createDocumentFragment(), "svg", {
    width: `${width}pt`,
    height: `${height}pt`,
    viewBox: `0 0 ${width} ${height}`,
    "font-family": "DejaVu Sans, Arial, sans-serif",
    "font-size": font,
  });
  const definitions = add(svg, "defs");
  for (const [id, fill] of Object.entries({ ink, grey })) {
    const marker = add(definitions, "marker", { id, markerUnits: "userSpaceOnUse", orient: "auto", overflow: "visible" });
    add(marker, "polygon", { points: [0, 2.6, tip, 0, 0, -2.6], fill });
  }
  add(svg, "rect", { width, height, fill: "white" });
  for (const [label, top, bottom, fill] of layout.bands.filter(([label]) => label)) {
    add(svg, "rect", { y: top, width, height: bottom - top, fill });
    const transform = `translate(13 ${(top + bottom) / 2}) rotate(-90)`;
    add(svg, "text", { transform, fill: grey, "text-anchor": "middle" }, label);
  }
  const below = add(svg, "g", { transform: `translate(0 ${layout.height})` });
  for (const [look, x, y] of legend.nodes) drawNode(svg, below, look, x, y);
  for (const [d, thickness] of legend.links) drawLink(below, d, thickness);
  for (const [text, [x, y]] of legend.texts) add(below, "text", { x, y: y + 0.35 * font, fill: ink }, text);
  return svg;
}

// The union of the first k paths. If any are `lit`, they are drawn over the rest, which fades.
function drawNetwork(k, palette, lit) {
  const layout = data.layouts.find((candidate) => candidate.k >= k);
  const svg = drawFrame(layout, layout.legends[palette]);
  const shown = data.paths.slice(0, k);
  const uses = new Map();
  for (const key of shown.flatMap(linkKeys)) uses.set(key, (uses.get(key) ?? 0) + 1);
  const proteins = new Set(shown.flat());
  const [litLinks, litProteins] = [new Set(lit.flatMap(linkKeys)), new Set(lit.flat())];
  const scale = lit.length === 1 ? Math.max(1, layout.width / 900) : 1; // one path stays legible in a crowd
  const rest = add(svg, "g", { opacity: lit.length ? 0.22 : 1 });
  const front = add(svg, "g", { id: "lit" });
  const crowded = add(rest, "g", { "stroke-opacity": Math.min(1, Math.max(0.12, 500 / uses.size)) });
  for (const [tail, head, d] of layout.links) {
    const key = linkKey(tail, head);
    if (!uses.has(key)) continue;
    const width = data.widths[Math.min(uses.get(key), data.widths.length) - 1];
    const link = litLinks.has(key) ? drawLink(front, d, Math.max(width, 1.3 * scale), "ink") : drawLink(crowded, d, width);
    link.setAttribute("class", "link");
  }
  for (const [index, x, y] of layout.nodes.filter(([index]) => proteins.has(index))) {
    const { id, scores, looks } = data.proteins[index];
    const isLit = litProteins.has(index);
    const group = drawNode(svg, isLit ? front : rest, looks[palette], x, y, isLit ? scale : 1);
    group.setAttribute("class", "protein");
    group.dataset.id = id;
    add(group, "title", {}, [id, ...Object.entries(scores).map((score) => score.join(" "))].join("\n"));
  }
  return { svg, proteins: proteins.size, links: uses.size };
}
