// The window on a network: panning, zooming, dragging a protein, and saving the picture.
// A pan only moves the finished drawing, so it costs the same however many edges there are.

import { fileStem, h } from "./dom.js";
import { FONT, draw, drawKey, nodeWidth } from "./drawing.js";
import { layOut } from "./layout.js";
import { dress } from "./looks.js";
import { savePicture, standalone } from "./picture.js";

const [STEP, OVERHANG, MARGIN] = [60, 80, 44];

/** Turn the ids at the ends of a network's edges into its nodes. */
export function linked(network) {
  const byId = new Map(network.nodes.map((node) => [node.id, node]));
  for (const edge of network.edges) Object.assign(edge, { from: byId.get(edge.tail), to: byId.get(edge.head) });
  return Object.assign(network, { byId });
}

/** `choose` gets the node or edge that was clicked, or null. `caption` gives the saved picture's title and notes. */
export function stage({ choose, caption }) {
  let [scene, lit, key, shown, drawnAt, size] = [null, null, [], null, 1, ""];
  const svg = d3.create("svg").attr("font-family", FONT).attr("aria-hidden", true);
  const drawing = svg.append("g").attr("transform", `translate(${OVERHANG} ${OVERHANG})`);
  const sheet = h("div.sheet", svg.node());
  const label = "The network. Arrow keys move it, plus and minus zoom, 0 fits it, and Escape clears the selection.";
  const view = h("div.window", { tabindex: 0, role: "application", "aria-label": label, onkeydown: press, onclick: click }, sheet);
  const hint = h("p.hint", { hidden: true });
  const keySvg = d3.create("svg").attr("class", "key").attr("font-family", FONT).attr("role", "img");
  const zoom = d3.zoom().scaleExtent([0.05, 6]).clickDistance(3).on("zoom", move).on("end", ({ transform }) => transform.k !== drawnAt && redraw())
    // On a page that scrolls, the wheel scrolls it.
    .filter((event) => !event.button && (event.type !== "wheel" || event.ctrlKey || document.documentElement.scrollHeight <= innerHeight));
  const pane = d3.select(view).call(zoom);
  const tool = (text, name, onclick) => h("button", { type: "button", title: name, "aria-label": name, onclick }, text);
  const tools = h("span.buttons", tool("+", "Zoom in", () => zoom.scaleBy(pane, 1.4)), tool("−", "Zoom out", () => zoom.scaleBy(pane, 1 / 1.4)), tool("Fit", "Fit", fit));
  const element = h("div.stage", h("div.frame", view, hint), keySvg.node());
  const save = (format) => savePicture(standalone(scene, lit, key, caption()), `${fileStem(caption().title)}-network`, format);
  const savers = ["svg", "png"].map((format) => tool(format.toUpperCase(), `Save the picture as ${format.toUpperCase()}`, () => save(format)));

  svg.call(d3.drag().container(() => drawing.node()).clickDistance(3).subject(grabbed).on("drag", ({ subject: { node }, x, y }) => {
    Object.assign(node, { x: Math.max(0, Math.min(scene.width, x / drawnAt)), y: Math.max(0, Math.min(scene.height, y / drawnAt)) });
    redraw();
  }));
  new ResizeObserver(() => view.clientWidth && size !== String(element.clientWidth) && shown && requestAnimationFrame(place)).observe(element);

  function grabbed({ sourceEvent }) {
    const node = sourceEvent.target.closest(".node")?.__data__;
    return node && { node, x: drawnAt * node.x, y: drawnAt * node.y };
  }

  function click({ target }) {
    choose(target.closest(".node, .edge")?.__data__ ?? null);
  }

  function move() {
    const { x, y, k } = d3.zoomTransform(view);
    sheet.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${k / drawnAt}) translate(${-OVERHANG}px, ${-OVERHANG}px)`;
  }

  function redraw() {
    if (!scene) return;
    drawnAt = d3.zoomTransform(view).k;
    svg.attr("width", drawnAt * scene.width + 2 * OVERHANG).attr("height", drawnAt * scene.height + 2 * OVERHANG);
    const { dots } = draw(drawing, scene, drawnAt, lit);
    Object.assign(hint, { hidden: !dots, textContent: `Zoom in to name the ${dots === 1 ? "dot" : `${dots} dots`}` });
    move();
  }

  function fit() {
    const within = (margin) => Math.min(1, (view.clientWidth - margin) / scene.width, (view.clientHeight - margin) / scene.height);
    const scale = within(0) > 0.999 ? 1 : within(MARGIN); // names keep their size, so they overhang a shrunken drawing
    const centred = [(view.clientWidth - scale * scene.width) / 2, (view.clientHeight - scale * scene.height) / 2];
    drawnAt = null;
    zoom.transform(pane, d3.zoomIdentity.translate(...centred).scale(scale));
  }

  function press(event) {
    const shift = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    const factor = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (shift) zoom.translateBy(pane, ...shift.map((way) => (way * STEP) / drawnAt));
    else if (factor) zoom.scaleBy(pane, factor);
    else if (event.key === "0") fit();
    else if (event.key === "Escape") choose(null);
    else return;
    event.preventDefault();
  }

  function showKey() {
    keySvg.attr("aria-label", `Key: ${key.map(({ text }) => text).join(", ")}`).selectChildren().remove();
    keySvg.attr("height", drawKey(keySvg.append("g"), key, element.clientWidth - 28));
  }

  function place() {
    if (!view.clientWidth) return; // it is placed when it comes into view
    size = String(element.clientWidth);
    showKey();
    const { nodes, edges, tiers } = shown;
    for (const node of nodes) Object.assign(node, { width: nodeWidth(node.look), importance: 0 });
    for (const { from, to, uses } of edges) for (const node of [from, to]) node.importance += uses || 1;
    scene = { ...shown, ...layOut(shown, view.clientWidth, view.clientHeight) };
    scene.bands = [];
    for (const { tier, y } of d3.sort(nodes, (node) => node.y)) {
      if (scene.bands.at(-1)?.name !== tiers[tier]) scene.bands.push({ name: tiers[tier], top: y });
      scene.bands.at(-1).bottom = y;
    }
    fit();
  }

  /** Show `part` of a network. While that stays the same, so do the places and the zoom. */
  function show(network, part, { colouring, lit: chosen = null }) {
    const same = (name) => shown?.[name].length === part[name].length && shown[name].every((item, i) => item === part[name][i]);
    const stays = scene && shown.tiers === part.tiers && same("nodes") && same("edges");
    [shown, lit, key] = [part, chosen, dress(network, part, colouring)];
    if (!stays) {
      [size, scene] = ["", null];
      return place();
    }
    showKey();
    for (const node of part.nodes) node.width = nodeWidth(node.look);
    redraw();
  }

  return { element, tools: h("span.tools", tools, h("span.buttons", "Save", savers)), show };
}
