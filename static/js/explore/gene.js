// The chosen gene: its profile, its cluster and the genes most like it.

import { address } from "../address.js";
import { make } from "../elements.js";
import { figures } from "../figures/figure.js";

const ROWS_AROUND = 20;

export function genePanel(explorer) {
  const panel = explorer.querySelector("#gene");
  if (!panel) return () => {};
  let latest;

  function tellFigures(id) {
    address.set("gene", id);
    for (const figure of figures.values()) figure.followGene();
  }

  async function show(id, { zoom = false, reopening = false } = {}) {
    latest = id;
    const response = await fetch(`${explorer.dataset.geneUrl}?${new URLSearchParams({ id })}`);
    if (!response.ok || latest !== id) return;
    const { name, place, cluster, correlated } = await response.json();
    const where = cluster === null ? "" : cluster ? `, in cluster ${cluster}` : ", in no cluster";
    panel.querySelector("h3").textContent = `${name}${name === id ? "" : ` (${id})`}${where}`;
    panel.querySelector(".correlated").replaceChildren(...correlated.map((other) => make("li", {},
      make("button", { type: "button", className: "button small", onclick: () => show(other.id, { zoom: true }) }, other.name, " ", make("span", { className: "hint" }, other.r.toFixed(2))),
    )));
    panel.hidden = false;
    if (!reopening) tellFigures(id);
    if (zoom) figures.get("heatmap").choose({ rows: `${Math.max(place - ROWS_AROUND, 0)}-${place + ROWS_AROUND}` });
  }

  panel.querySelector("button").addEventListener("click", () => {
    panel.hidden = true;
    tellFigures(null);
  });
  if (address.get("gene")) show(address.get("gene"), { reopening: true });
  return show;
}
