import { asText, COLOURS, GRID, namedAxis, plot, WARNING } from "./plot.js";

const LABEL_HEIGHT = 100;

function sampleAxis(element, { names }) {
  return { ...namedAxis(names, element.clientWidth - 70), range: [-0.6, names.length - 0.4] };
}

function sayIfThinned(element, { names, of }) {
  if (names.length === of) return;
  const textContent = `${names.length} of the ${of.toLocaleString("en")} are drawn, evenly spaced.`;
  element.append(Object.assign(document.createElement("p"), { className: "hint", textContent }));
}

export function libraries(element, data) {
  sayIfThinned(element, data);
  const color = data.outliers.map((outlier) => (outlier ? WARNING : COLOURS[1]));
  const bars = { type: "bar", y: data.sizes, hovertext: data.names.map(asText), hoverinfo: "text+y", marker: { color } };
  const yaxis = { title: { text: "Total" }, gridcolor: GRID, automargin: true };
  return plot(element, [bars], { height: 200 + LABEL_HEIGHT, xaxis: sampleAxis(element, data), yaxis });
}

export function distributions(element, data) {
  sayIfThinned(element, data);
  const x = [...data.names.keys()];
  const boxes = ([lowerfence, q1, median, q3, upperfence], yaxis, color) => (
    { type: "box", x, lowerfence, q1, median, q3, upperfence, yaxis, line: { color, width: 1.2 }, hoverinfo: "y" }
  );
  const panel = (text, domain) => (
    { title: { text: data.logged ? `${text} (log2)` : text }, domain, gridcolor: GRID, zeroline: false, automargin: true }
  );
  return plot(element, [boxes(data.before, "y2", "#6c737c"), boxes(data.after, "y", COLOURS[1])], {
    height: 380 + LABEL_HEIGHT,
    showlegend: false,
    xaxis: sampleAxis(element, data),
    yaxis: panel("After", [0, 0.47]),
    yaxis2: panel("Before", [0.53, 1]),
  });
}

export function correlations(element, data) {
  sayIfThinned(element, data);
  const side = Math.min(element.clientWidth - 170, Math.max(320, 14 * data.names.length), 880);
  const names = data.names.map(asText);
  const text = names.map((row) => names.map((column) => `${row}<br>${column}`));
  const heatmap = { type: "heatmap", z: data.values, text, hovertemplate: "%{text}<br>r = %{z}<extra></extra>", colorscale: "Viridis", colorbar: { thickness: 12, title: { text: "r" } } };
  const axis = { ...namedAxis(data.names, side), ticks: "" };
  return plot(element, [heatmap], {
    width: Math.min(element.clientWidth, side + 230),
    height: side + LABEL_HEIGHT + 30,
    xaxis: axis,
    yaxis: { ...axis, tickangle: 0, autorange: "reversed" },
  });
}
