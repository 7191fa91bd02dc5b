// What all figures share.

export const GRID = "#ebe9e4";
export const WARNING = "#d55e00";
export const COLOURS = JSON.parse(document.getElementById("cluster-colours").textContent);

const LONGEST_LABEL = 24;
// Beyond this many points SVG is slow, and WebGL takes over where the browser has it.
const MOST_SVG_POINTS = 3000;

// Plotly reads a little HTML in any text, and names must appear as they were written.
export function asText(name) {
  return String(name).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

// The whole words with which every name starts.
function sharedStart(names) {
  const words = names[0].split(/(?<=[_ .:])/).slice(0, -1);
  while (!names.every((name) => name.startsWith(words.join("")))) words.pop();
  return words.join("");
}

// Shortens long names: by the start that all share, to first words that tell them apart, or at the end that keeps more apart.
export function shortLabels(names) {
  const fit = (labels) => labels.every((label) => label.length <= LONGEST_LABEL);
  if (fit(names)) return names.map(asText);
  const shared = sharedStart(names).length;
  const rests = names.map((name) => `…${name.slice(shared)}`);
  if (names.length > 1 && fit(rests)) return rests.map(asText);
  for (let words = 1; words <= 4; words++) {
    const starts = names.map((name) => name.split(/(?=[_ .:])/).slice(0, words).join(""));
    if (new Set(starts).size === names.length && fit(starts)) {
      return names.map((name, position) => asText(fit([name]) ? name : `${starts[position]}…`));
    }
  }
  const cuts = [(name) => `${name.slice(0, LONGEST_LABEL - 1)}…`, (name) => `…${name.slice(1 - LONGEST_LABEL)}`];
  const [heads, tails] = cuts.map((cut) => names.map((name) => (name.length > LONGEST_LABEL ? cut(name) : name)));
  return (new Set(tails).size > new Set(heads).size ? tails : heads).map(asText);
}

export function labelPixels(names) {
  return 7 * Math.max(...shortLabels(names).map((label) => label.length));
}

// An axis with one position per name, labelled as densely as `pixels` allows.
export function namedAxis(names, pixels) {
  const every = Math.ceil((names.length * 13) / pixels);
  const labels = shortLabels(names);
  const tickvals = names.map((_, position) => position).filter((position) => position % every === 0);
  const ticktext = tickvals.map((position) => labels[position]);
  const fitLevel = ticktext.every((label) => label.length * 7 < pixels / ticktext.length);
  return { tickvals, ticktext, tickangle: fitLevel ? 0 : -90, tickfont: { size: 11 }, automargin: true, showgrid: false, zeroline: false };
}

export function scatterType(points) {
  return points > MOST_SVG_POINTS && document.createElement("canvas").getContext("webgl") ? "scattergl" : "scatter";
}

export function plot(parent, traces, layout, { toolbar = true } = {}) {
  const { fontFamily, color } = getComputedStyle(document.body);
  const base = { font: { family: fontFamily, color, size: 12 }, margin: { l: 55, r: 10, t: 30, b: 45 }, hovermode: "closest" };
  const element = parent.appendChild(document.createElement("div"));
  const buttons = [["zoom2d", "pan2d", "resetScale2d", "toImage"]];
  // The buttons are listed so that Plotly offers none that sends data to its cloud.
  const config = { responsive: true, displaylogo: false, modeBarButtons: buttons, displayModeBar: toolbar && "hover" };
  return Plotly.newPlot(element, traces, { ...base, ...layout }, config);
}
