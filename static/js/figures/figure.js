// One figure on the page: its controls, and the chart that the server makes for their choices.

import { make } from "../elements.js";
import { drawChart } from "./chart.js";

export class Figure {
  #latest = 0;
  choices = new URLSearchParams();

  constructor(element) {
    this.element = element;
    this.controls = element.appendChild(make("div", { className: "controls" }));
    this.caption = element.appendChild(make("p", { className: "caption", ariaLive: "polite" }));
    this.canvas = element.appendChild(make("div", { className: "canvas" }));
  }

  async load() {
    const ticket = ++this.#latest;
    this.element.ariaBusy = true;
    try {
      const chart = await (await fetch(`${this.element.dataset.url}?${this.choices}`)).json();
      if (ticket !== this.#latest) return;
      this.#showControls(chart.controls.filter(({ options }) => options.length > 1));
      this.caption.textContent = chart.caption;
      await drawChart(this.canvas, chart);
    } catch (error) {
      this.caption.textContent = "This figure could not be drawn. Reload the page to try again.";
      throw error;
    } finally {
      if (ticket === this.#latest) this.element.ariaBusy = false;
    }
  }

  // They are made once, so that the one in use keeps the focus.
  #showControls(controls) {
    if (this.controls.hasChildNodes()) return;
    for (const { name, title, options, chosen } of controls) {
      const select = make("select", { name }, ...options.map((option) => new Option(option, option, false, option === chosen)));
      select.addEventListener("change", () => {
        this.choices.set(name, select.value);
        this.load();
      });
      this.controls.append(make("label", { className: "field" }, title, select));
    }
  }
}
