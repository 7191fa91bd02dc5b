// Draws each figure of a result from the data that its worker stored.

import { pca } from "./figures/pca.js";
import { profiles } from "./figures/profiles.js";
import { correlations, distributions, libraries } from "./figures/quality.js";

const FIGURES = { pca, profiles, libraries, distributions, correlations, sample_pca: pca };

for (const element of document.querySelectorAll("[data-figure]")) {
  fetch(element.dataset.url)
    .then((response) => response.json())
    .then((data) => FIGURES[element.dataset.figure](element, data))
    .catch((error) => {
      element.textContent = "This figure could not be drawn. Reload the page to try again.";
      throw error;
    });
}
