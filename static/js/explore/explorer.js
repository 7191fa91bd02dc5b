// Joins the explorer's parts: the search, the cut, the gene, the selection and the saved views.

import { address } from "../address.js";
import { figures } from "../figures/figure.js";
import { startBar } from "./bar.js";
import { genePanel } from "./gene.js";
import { startSearch } from "./search.js";

function startCut(form) {
  const [slider, keep, heatmap] = [form.elements.k, form.querySelector("button"), figures.get("heatmap")];
  const isOwn = () => slider.value === slider.dataset.own;
  const show = () => {
    form.querySelector("#k-shown").textContent = slider.value;
    if (keep) keep.disabled = isOwn();
  };
  slider.addEventListener("input", () => {
    show();
    heatmap.choose({ k: isOwn() ? null : slider.value });
  });
  if (heatmap.choices.has("k")) {
    slider.value = heatmap.choices.get("k");
    show();
  }
}

export function startExplorer(explorer) {
  const showGene = genePanel(explorer);
  startSearch(explorer.querySelector("#search"), explorer.querySelector("#found"), showGene);
  startBar(explorer.querySelector("#selection"), "ofGenes" in explorer.dataset && showGene);
  explorer.addEventListener("gene-chosen", ({ detail }) => showGene(detail));
  for (const form of explorer.querySelectorAll("#cut")) startCut(form);
  explorer.querySelector("#save-view")?.addEventListener("submit", ({ target }) => {
    address.set("at", address.get("at") ?? "explore");
    target.elements.state.value = address;
  });
}
