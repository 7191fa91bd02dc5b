// A scatter plot on two principal components, coloured by cluster or by any annotation.

import { asText, COLOURS, GRID, plot, scatterType, shortLabels, WARNING } from "./plot.js";

const MOST_IN_LEGEND = 40;
const LONGEST_IN_LEGEND = 32;
const MOST_NAMED = 16;
// Shapes keep classes apart once the colours that can be told apart have run out.
const SHAPES = ["circle", "diamond", "square", "triangle-up"];
const COLOURS_PER_SHAPE = 12;

function axis(number, explained) {
  const share = explained === undefined ? "" : ` (${(100 * explained).toFixed(1)}% of the variance)`;
  return { title: { text: `PC${number}${share}` }, automargin: true, gridcolor: GRID, zerolinecolor: "#d5d2cb" };
}

function points({ x, y, names }, members, marker) {
  const size = Math.max(3, 13 - 2.4 * Math.log10(names.length));
  const pick = (values) => members.map((point) => values[point]);
  return { type: scatterType(names.length), mode: "markers", x: pick(x), y: pick(y), text: pick(names).map(asText), hoverinfo: "text", showlegend: false, marker: { size, opacity: 0.85, ...marker } };
}

function traces(data, { codes, classes, values, name, unclassed = "Not given" }) {
  const everyone = [...data.names.keys()];
  if (values) return [points(data, everyone, { color: values, colorscale: "Viridis", colorbar: { title: { text: asText(name) }, thickness: 12 } })];
  if (!codes) return [points(data, everyone, { color: COLOURS[1] })];
  const labels = classes.every((label) => label.length <= LONGEST_IN_LEGEND) ? classes.map(asText) : shortLabels(classes);
  return [...Map.groupBy(everyone, (point) => codes[point])].sort(([a], [b]) => a - b).map(([code, members]) => ({
    ...points(data, members, { color: COLOURS[code + 1] ?? COLOURS[0], symbol: SHAPES[Math.floor(code / COLOURS_PER_SHAPE) % SHAPES.length] ?? "circle" }),
    name: labels[code] ?? unclassed,
    hoverinfo: "text+name",
    showlegend: classes.length <= MOST_IN_LEGEND,
  }));
}

function outlierMarks({ x, y, names, outliers = [] }) {
  const labels = shortLabels(names);
  return outliers.slice(0, MOST_NAMED).map((point) => ({ x: x[point], y: y[point], text: labels[point], font: { color: WARNING, size: 11 }, arrowcolor: WARNING, arrowwidth: 1, arrowhead: 0, ax: x[point] > 0 ? -30 : 30, ay: -22 }));
}

function byCluster(clusters) {
  const count = clusters.reduce((most, number) => Math.max(most, number));
  const classes = Array.from({ length: count }, (_, code) => `Cluster ${code + 1}`);
  return { name: "Cluster", classes, codes: clusters.map((number) => number - 1), unclassed: "Unassigned" };
}

function chooser(element, colourings, onChoice) {
  const field = element.appendChild(Object.assign(document.createElement("label"), { className: "field", textContent: "Colour by" }));
  const select = field.appendChild(document.createElement("select"));
  select.append(...colourings.map(({ name }) => new Option(name)));
  select.addEventListener("change", () => onChoice(colourings[select.selectedIndex]));
}

export async function pca(element, data) {
  const colourings = [...(data.clusters ? [byCluster(data.clusters)] : []), ...data.colourings];
  const narrow = element.clientWidth < 600;
  const layout = {
    height: 520,
    xaxis: axis(1, data.explained[0]),
    yaxis: axis(2, data.explained[1]),
    annotations: outlierMarks(data),
    legend: { itemsizing: "constant", ...(narrow && { orientation: "h", yref: "container", y: 0, yanchor: "bottom", x: 0 }) },
  };
  if (colourings.length > 1) chooser(element, colourings, (colouring) => Plotly.react(drawn, traces(data, colouring), drawn.layout));
  const drawn = await plot(element, traces(data, colourings[0] ?? {}), layout);
}
