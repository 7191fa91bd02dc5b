// Ties a map's points to the selection.

import { selection } from "../explore/selection.js";

let modifiers = {};
addEventListener("pointerup", ({ shiftKey }) => (modifiers = { shiftKey }), { capture: true });

function showSelection(plot) {
  const { members } = selection;
  const chosen = (meta) => (members.size && meta ? [...meta.keys()].filter((point) => members.has(meta[point])) : null);
  Plotly.update(plot, { selectedpoints: plot.data.map(({ meta }) => chosen(meta)) }, { selections: [] });
}

selection.watch(() => document.querySelectorAll("[data-selectable]").forEach(showSelection));

export function makeSelectable(plot) {
  const membersOf = (points) => points.map(({ data, pointNumber }) => data.meta?.[pointNumber]).filter((member) => member !== undefined);
  plot.dataset.selectable = "";
  // Clearing the outline is reported too, as a selection with no outline.
  plot.on("plotly_selected", (event) => event?.lassoPoints && setTimeout(() => selection.choose(membersOf(event.points), modifiers)));
  plot.on("plotly_click", ({ points }) => membersOf(points).length && selection.choose(membersOf(points), modifiers));
  if (selection.members.size) showSelection(plot);
}
