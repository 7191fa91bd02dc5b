// Draws each figure of a result once it comes into view.

import { startExplorer } from "./explore/explorer.js";
import { Figure, figures } from "./figures/figure.js";
import "./long_table.js";

const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
    watcher.unobserve(target);
    figures.get(target.dataset.figure).load();
  }
}, { rootMargin: "400px" });

for (const element of document.querySelectorAll("[data-figure]")) {
  figures.set(element.dataset.figure, new Figure(element));
  watcher.observe(element);
}
for (const explorer of document.querySelectorAll("#explorer")) startExplorer(explorer);
