// Plotly is slow to load, and neither the heatmap nor the search needs it. So the first chart asks for it.

import { make } from "../elements.js";

let loading;

export function loadPlotly(src) {
  return (loading ??= new Promise((onload, onerror) => document.head.append(make("script", { src, onload, onerror }))));
}
