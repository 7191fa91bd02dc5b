// One figure on the page: its controls, and the chart that the server makes for their choices.

import { address } from "../address.js";
import { make } from "../elements.js";
import { Heatmap } from "../heatmap/heatmap.js";
import { drawChart } from "./chart.js";
import { showControls } from "./controls.js";
import { loadPlotly } from "./plotly.js";

export const figures = new Map();

export class Figure {
  #isLoading = false;
  #isOutdated = false;
  #heatmap;

  constructor(element) {
    this.element = element;
    this.name = element.dataset.figure;
    this.controls = make("div", { className: "controls" });
    const onclick = async () => (await import("../export/dialog.js")).openExport(this);
    this.exportButton = make("button", { type: "button", className: "button small export-button", disabled: true, onclick }, "Export");
    this.toolbar = element.appendChild(make("div", { className: "toolbar" }, this.controls, this.exportButton));
    this.caption = element.appendChild(make("p", { className: "caption", ariaLive: "polite" }));
    this.canvas = element.appendChild(make("div", { className: "canvas" }));
    if (this.choices.size > Number(this.choices.has("gene"))) element.closest("details")?.setAttribute("open", "");
  }

  // All that the server needs to make this figure as it now stands.
  get choices() {
    return new URLSearchParams([...address.under(`${this.name}.`), ...(address.get("gene") ? [["gene", address.get("gene")]] : [])]);
  }

  choose(choices) {
    for (const [name, value] of Object.entries(choices)) address.set(`${this.name}.${name}`, value);
    address.set("at", this.element.closest("section").id);
    return this.load();
  }

  followGene() {
    const showsSamples = this.chart?.selectable && !document.querySelector("[data-of-genes]");
    if (showsSamples) address.set(`${this.name}.colour`, null);
    if (showsSamples || (this.chart && this.name === "gene")) this.load();
    if (this.#heatmap) this.#heatmap.paint();
  }

  // One request at a time: a slider that is dragged would otherwise queue up answers that nobody sees.
  async load() {
    this.#isOutdated = true;
    if (this.#isLoading) return;
    this.#isLoading = this.element.ariaBusy = true;
    try {
      while (this.#isOutdated) {
        this.#isOutdated = false;
        await this.#draw(await (await fetch(`${this.element.dataset.url}?${this.choices}`)).json());
      }
    } catch (error) {
      this.caption.textContent = "This figure could not be drawn. Reload the page to try again.";
      throw error;
    } finally {
      this.#isLoading = this.element.ariaBusy = false;
    }
  }

  async #draw(chart) {
    if (chart.kind === "Chart") await loadPlotly(this.element.dataset.plotlyUrl);
    this.chart = chart;
    this.exportButton.disabled = false;
    showControls(this.controls, chart.controls, (choices) => this.choose(choices));
    this.caption.textContent = chart.caption;
    if (chart.kind === "Chart") return drawChart(this.canvas, chart);
    this.#heatmap ??= new Heatmap(this);
    return this.#heatmap.show(chart);
  }
}
