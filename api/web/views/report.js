// A report: the run's views, on the data that its page holds.

import { follow } from "./address.js";
import { runView } from "./run.js";

const held = JSON.parse(document.getElementById("data").textContent);
const report = runView(
  {
    about: held.about,
    network: () => held.network,
    table: (name) => ({ ...held.tables[name], more: held.tables[name].rows.length < held.tables[name].total }),
    figure: (name) => new Blob([held.figures[name]], { type: "image/svg+xml" }),
  },
  { colouring: held.palette },
);
document.querySelector("main").replaceChildren(report.element);
follow(({ query }) => report.update(query));
