// The clusters' profiles, stacked over one axis of samples so that they can be compared by eye.

import { asText, COLOURS, GRID, namedAxis, plot } from "./plot.js";

const ROWS_PER_PLOT = 12;
const ROW_HEIGHT = 92;
const TITLE_SHARE = 0.24;
const LABEL_HEIGHT = 110;

function tracesOf({ number, mean, low, high }, attributes, yaxis) {
  const x = attributes.map((_, position) => position);
  const colour = COLOURS[number];
  const band = { x: [...x, ...x.toReversed()], y: [...high, ...low.toReversed()], fill: "toself", fillcolor: `${colour}33`, mode: "none", hoverinfo: "skip" };
  const line = { x, y: mean, text: attributes.map(asText), hoverinfo: "text+y", mode: x.length > 70 ? "lines" : "lines+markers", line: { color: colour, width: 2 }, marker: { size: 5 } };
  return [{ ...band, yaxis }, { ...line, yaxis }];
}

function drawRows(element, profiles, { attributes }) {
  const { objects } = element.dataset;
  const layout = {
    height: profiles.length * ROW_HEIGHT + LABEL_HEIGHT,
    margin: { l: 45, r: 10, t: 5, b: 30 },
    showlegend: false,
    dragmode: false,
    annotations: [],
    xaxis: { ...namedAxis(attributes, element.clientWidth - 55), range: [-0.5, attributes.length - 0.5], anchor: "free", position: 0, fixedrange: true },
  };
  const traces = profiles.flatMap((profile, row) => {
    const suffix = row ? row + 1 : "";
    const top = 1 - (row + TITLE_SHARE) / profiles.length;
    layout[`yaxis${suffix}`] = { domain: [1 - (row + 1) / profiles.length, top], nticks: 4, tickfont: { size: 10 }, gridcolor: GRID, zerolinecolor: "#c9c5bd", fixedrange: true };
    const size = `${profile.size.toLocaleString("en")} ${profile.size === 1 ? objects.slice(0, -1) : objects}`;
    layout.annotations.push({ text: `<b>Cluster ${profile.number}</b>  ${size}`, xref: "paper", yref: "paper", x: 0, y: top, xanchor: "left", yanchor: "bottom", yshift: -3, showarrow: false });
    return tracesOf(profile, attributes, `y${suffix}`);
  });
  return plot(element, traces, layout, { toolbar: false });
}

export async function profiles(element, data, start = 0) {
  const end = start + ROWS_PER_PLOT;
  await drawRows(element, data.profiles.slice(start, end), data);
  if (end >= data.profiles.length) return;
  const more = Object.assign(document.createElement("button"), { className: "button", textContent: "Show more clusters" });
  more.addEventListener("click", () => {
    more.remove();
    profiles(element, data, end);
  });
  element.append(more);
}
