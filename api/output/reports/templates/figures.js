"use strict";
// Enlarging a figure, and saving it as it is shown.

const DPI = 300;
const MOST_PIXELS = 8000;

function svgUrl(figure) {
  const drawn = figure.querySelector("svg");
  if (!drawn) return figure.querySelector("img").src;
  const copy = drawn.cloneNode(true);
  copy.removeAttribute("style");
  return "data:image/svg+xml," + encodeURIComponent(new XMLSerializer().serializeToString(copy));
}

async function asPng(url) {
  const image = new Image();
  image.src = url;
  await image.decode();
  const scale = Math.min(DPI / 96, MOST_PIXELS / Math.max(image.width, image.height));
  const canvas = document.createElement("canvas");
  canvas.width = scale * image.width;
  canvas.height = scale * image.height;
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return URL.createObjectURL(await new Promise((done) => canvas.toBlob(done)));
}

for (const image of document.querySelectorAll(".picture img")) {
  image.addEventListener("click", () => image.closest("figure").classList.toggle("enlarged"));
}

for (const button of document.querySelectorAll("[data-save]")) {
  button.addEventListener("click", async () => {
    const figure = button.closest("figure");
    const link = document.createElement("a");
    link.href = button.dataset.save === "png" ? await asPng(svgUrl(figure)) : svgUrl(figure);
    link.download = `${figure.dataset.stem}.${button.dataset.save}`;
    link.click();
  });
}
