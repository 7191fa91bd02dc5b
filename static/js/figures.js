// Draws each figure of a result once it comes into view.

import { Figure } from "./figures/figure.js";

const figures = new Map([...document.querySelectorAll("[data-figure]")].map((element) => [element, new Figure(element)]));

const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
    watcher.unobserve(target);
    figures.get(target).load();
  }
}, { rootMargin: "400px" });

for (const element of figures.keys()) watcher.observe(element);
