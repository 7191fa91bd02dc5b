// Joins the explorer's parts: the search, the cut, the gene, the selection and the saved views.

import { address } from "../address.js";
import { figures } from "../figures/figure.js";
import { startBar } from "./bar.js";
import { genePanel } from "./gene.js";
import { objectNames } from "./names.js";
import { startSearch } from "./search.js";
import { selection } from "./selection.js";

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

async function selectCluster(number, event) {
  const { clusters } = await objectNames();
  selection.choose([...clusters.keys()].filter((member) => clusters[member] === number), event);
}

// Selects the genes that are high in the sample or group of this name, and resolves to a sentence about them.
async function showPeak(explorer, name) {
  const { peakUrl } = explorer.dataset;
  // A long pasted list makes an address that the server refuses.
  const response = peakUrl && (await fetch(`${peakUrl}?${new URLSearchParams({ name })}`));
  const peak = response?.ok && (await response.json());
  if (!peak?.stop) return peak?.text;
  selection.set((await objectNames()).order.slice(peak.start, peak.stop));
  const slider = explorer.querySelector("#k");
  if (slider) Object.assign(slider, { value: peak.k }).dispatchEvent(new Event("input"));
  figures.get("heatmap").choose({ rows: `${peak.start}-${peak.stop}` });
  return peak.text;
}

export function startExplorer(explorer) {
  const showGene = genePanel(explorer);
  startSearch(explorer.querySelector("#search"), explorer.querySelector("#found"), showGene, (name) => showPeak(explorer, name));
  for (const button of document.querySelectorAll("[data-selects]")) {
    button.addEventListener("click", (event) => selectCluster(Number(button.dataset.selects), event));
  }
  startBar(explorer.querySelector("#selection"), "ofGenes" in explorer.dataset && showGene);
  explorer.addEventListener("gene-chosen", ({ detail }) => showGene(detail));
  for (const form of explorer.querySelectorAll("#cut")) startCut(form);
  explorer.querySelector("#save-view")?.addEventListener("submit", ({ target }) => {
    address.set("at", address.get("at") ?? "explore");
    target.elements.state.value = address;
    target.action = new URL(`#${address}`, target.action);
  });
}
