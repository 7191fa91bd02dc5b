import { asText, COLOURS, GRID, labelPixels, namedAxis, plot, WARNING } from "./plot.js";

const LABEL_HEIGHT = 100;
const LEAST_PIXELS_PER_BOX = 5;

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

function boxes([lowerfence, q1, median, q3, upperfence], yaxis, color) {
  return [{ type: "box", x: [...median.keys()], lowerfence, q1, median, q3, upperfence, yaxis, line: { color, width: 1.2 }, hoverinfo: "y" }];
}

// Boxes that are thinner than their own outlines would merge into one block.
function bands([lowest, q1, median, q3, highest], yaxis, color) {
  const steps = (y, width) => ({ y, yaxis, mode: "lines", line: { shape: "hvh", color, width }, hoverinfo: width ? "y" : "skip" });
  const band = (low, high) => [steps(low, 0), { ...steps(high, 0), fill: "tonexty", fillcolor: `${color}40` }];
  return [...band(lowest, highest), ...band(q1, q3), steps(median, 1.5)];
}

export function distributions(element, data) {
  sayIfThinned(element, data);
  const draw = element.clientWidth - 70 < LEAST_PIXELS_PER_BOX * data.names.length ? bands : boxes;
  const panel = (text, domain) => (
    { title: { text: data.logged ? `${text} (log2)` : text }, domain, gridcolor: GRID, zeroline: false, automargin: true }
  );
  return plot(element, [...draw(data.before, "y2", "#6c737c"), ...draw(data.after, "y", COLOURS[1])], {
    height: 380 + LABEL_HEIGHT,
    showlegend: false,
    xaxis: sampleAxis(element, data),
    yaxis: panel("After", [0, 0.47]),
    yaxis2: panel("Before", [0.53, 1]),
  });
}

export function correlations(element, data) {
  sayIfThinned(element, data);
  const margin = labelPixels(data.names) + 10;
  // On a phone the scale goes on top, and the rows take their names from the columns, to leave the map its room.
  const narrow = element.clientWidth < 600;
  const [left, right, top] = narrow ? [10, 10, 70] : [margin, 80, 30];
  const side = Math.min(element.clientWidth - left - right, Math.max(320, 14 * data.names.length), 880);
  const names = data.names.map(asText);
  const text = names.map((row) => names.map((column) => `${row}<br>${column}`));
  const colorbar = { thickness: 12, title: { text: "r" }, orientation: narrow ? "h" : "v" };
  const heatmap = { type: "heatmap", z: data.values, text, hovertemplate: "%{text}<br>r = %{z}<extra></extra>", colorscale: "Viridis", colorbar };
  const axis = { ...namedAxis(data.names, side), ticks: "" };
  const bottom = axis.tickangle ? margin : 30;
  return plot(element, [heatmap], {
    width: left + side + right,
    height: top + side + bottom,
    margin: { l: left, r: right, t: top, b: bottom },
    xaxis: axis,
    yaxis: { ...axis, tickangle: 0, autorange: "reversed", showticklabels: !narrow },
  });
}
