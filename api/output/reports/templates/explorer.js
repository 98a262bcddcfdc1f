// The controls and the table of paths.

const PAGE = 200;
const byId = (id) => document.getElementById(id);
const label = (index) => data.proteins[index].looks.paper.label;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const state = { k: data.k, rank: null, rows: PAGE };

// The slider takes single steps up to 100, and then steps of about 5%.
const steps = [1];
while (steps.at(-1) < data.paths.length) {
  const last = steps.at(-1);
  steps.push(Math.min(data.paths.length, last < 100 ? last + 1 : Number((1.06 * last).toPrecision(2))));
}

// The ranks up to k of the paths through the sought protein. A whole name is preferred to part of one.
function matchingRanks() {
  const sought = byId("search").value.trim().toLowerCase();
  const names = data.proteins.map(({ id }, index) => [id.toLowerCase(), label(index).toLowerCase()]);
  const whole = names.map((pair) => pair.includes(sought));
  const found = whole.includes(true) ? whole : names.map((pair) => pair.some((name) => name.includes(sought)));
  return data.paths.slice(0, state.k).flatMap((path, i) => (path.some((index) => found[index]) ? [i + 1] : []));
}

function listPaths(ranks) {
  const body = byId("paths").tBodies[0];
  const { score, signaling_score: signaling } = data.numbers;
  const brief = (value) => (value === null ? "" : Number(value.toPrecision(4)));
  body.replaceChildren();
  for (const rank of ranks.slice(0, state.rows)) {
    const row = body.insertRow();
    row.tabIndex = 0;
    row.dataset.rank = rank;
    const path = data.paths[rank - 1].map(label).join(" → ");
    for (const text of [rank, path, brief(score[rank - 1]), brief(signaling[rank - 1])]) {
      row.insertCell().textContent = text;
    }
  }
  byId("more").hidden = ranks.length <= state.rows;
}

function describe(ranks) {
  if (state.rank === null) return `${counted(ranks.length, "path")}. Click one to light it up, or click a protein.`;
  const places = data.itineraries[state.rank - 1].map((place) => ` (${data.places[place]})`);
  const stations = data.paths[state.rank - 1].map((index, i) => label(index) + (places[i] ?? ""));
  const first = data.numbers.tie_rank[state.rank - 1];
  return `Path ${state.rank}: ${stations.join(", ")}.` + (first && first < state.rank ? ` Its score ties with path ${first}.` : "");
}

function zoom() {
  const svg = byId("canvas").firstElementChild;
  const { width, height } = svg.viewBox.baseVal;
  const fitted = `min(100%, ${(81 * width) / height}vh, ${2 * width}px)`;
  svg.style.cssText = `width: calc(${2 ** byId("zoom").value} * ${fitted}); height: auto`;
}

function show({ relist = true } = {}) {
  const ranks = matchingRanks();
  if (!ranks.includes(state.rank)) state.rank = null;
  const lit = state.rank ? [state.rank] : byId("search").value.trim() ? ranks : [];
  const drawn = drawNetwork(state.k, byId("palette").value, lit.map((rank) => data.paths[rank - 1]));
  byId("canvas").replaceChildren(drawn.svg);
  zoom();
  if (relist) listPaths(ranks);
  for (const row of byId("paths").tBodies[0].rows) row.setAttribute("aria-selected", Number(row.dataset.rank) === state.rank);
  byId("chosen").textContent = describe(ranks);
  byId("counts").textContent = `${counted(state.k, "path")}, ${counted(drawn.proteins, "protein")}, ${counted(drawn.links, "edge")}.`;
}

function setK(k) {
  state.k = Math.min(Math.max(Math.round(k) || 1, 1), data.paths.length);
  byId("k").value = state.k;
  byId("slider").value = steps.findIndex((step) => step >= state.k) + 1;
  show();
}

function choose(event) {
  const rank = Number(event.target.closest("tr").dataset.rank);
  if (!rank || (event.type === "keydown" && event.key !== "Enter")) return;
  state.rank = rank === state.rank ? null : rank;
  show({ relist: false });
}

byId("slider").max = steps.length;
byId("slider").addEventListener("input", (event) => setK(steps[event.target.value - 1]));
byId("k").addEventListener("change", (event) => setK(event.target.value));
byId("palette").addEventListener("change", () => show({ relist: false }));
byId("zoom").addEventListener("input", zoom);
byId("search").addEventListener("input", () => show());
for (const type of ["click", "keydown"]) byId("paths").tBodies[0].addEventListener(type, choose);
byId("more").addEventListener("click", () => {
  state.rows *= 2;
  show();
});
byId("canvas").addEventListener("click", (event) => {
  byId("search").value = event.target.closest(".protein")?.dataset.id ?? "";
  state.rank = null;
  show();
});
setK(state.k);
