// A network as a figure that stands alone: its title, every name, the key and the notes.

import { download } from "./dom.js";
import { FONT, draw, drawKey, textWidth } from "./drawing.js";
import { INK } from "./looks.js";

const [DPI, MOST_PIXELS, MARGIN, LEAST_WIDTH] = [300, 8000, 16, 600];

function wrapped(text, width) {
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length && textWidth(`${lines.at(-1)} ${word}`) <= width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

export function standalone(scene, lit, key, { title, notes }) {
  const width = Math.ceil(Math.max(scene.width, LEAST_WIDTH, textWidth(title, 16, 700) + 2 * MARGIN));
  const svg = d3.create("svg").attr("font-family", FONT);
  const paper = svg.append("rect").attr("fill", "white");
  const below = (x, y) => svg.append("g").attr("transform", `translate(${x} ${y})`);
  svg.append("text").attr("x", MARGIN).attr("y", 28).attr("font-size", 16).attr("font-weight", 700).attr("fill", INK).text(title);
  draw(below(0, 40), scene, 1, lit);
  svg.selectAll("[pointer-events]").remove();
  let y = scene.height + 48;
  y += drawKey(below(MARGIN, y), key, width - 2 * MARGIN) + 4;
  for (const line of notes.flatMap((note) => wrapped(note.replaceAll("`", ""), width - 3 * MARGIN))) {
    svg.append("text").attr("x", MARGIN).attr("y", (y += 17)).attr("font-size", 12).attr("fill", "#46525f").text(line);
  }
  const height = Math.ceil(y + MARGIN);
  paper.attr("width", width).attr("height", height);
  svg.attr("width", width).attr("height", height).attr("viewBox", [0, 0, width, height]);
  return new Blob([new XMLSerializer().serializeToString(svg.node())], { type: "image/svg+xml" });
}

/** Save an SVG picture as it is, or as a PNG for print. */
export async function savePicture(svg, stem, format) {
  if (format === "svg") return download(svg, `${stem}.svg`);
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const scale = Math.min(DPI / 96, MOST_PIXELS / Math.max(image.width, image.height));
  const canvas = Object.assign(document.createElement("canvas"), { width: scale * image.width, height: scale * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  download(await new Promise((done) => canvas.toBlob(done)), `${stem}.png`);
}
