import { asText, COLOURS, GRID, plot, scatterType } from "./plot.js";

const MOST_IN_LEGEND = 24;

function axis(number, explained) {
  const share = explained === undefined ? "" : ` (${(100 * explained).toFixed(1)}% of the variance)`;
  return { title: { text: `PC${number}${share}` }, gridcolor: GRID, zerolinecolor: "#d5d2cb" };
}

export function pca(element, { x, y, names, clusters, explained }) {
  const members = Map.groupBy(names.keys(), (point) => clusters?.[point] ?? 1);
  const size = Math.max(3, 11 - 2 * Math.log10(names.length));
  const type = scatterType(names.length);
  const traces = [...members].sort(([a], [b]) => a - b).map(([number, points]) => ({
    type,
    mode: "markers",
    name: number ? `Cluster ${number}` : "Unassigned",
    x: points.map((point) => x[point]),
    y: points.map((point) => y[point]),
    text: points.map((point) => asText(names[point])),
    hoverinfo: clusters ? "text+name" : "text",
    marker: { size, color: COLOURS[number], opacity: 0.8 },
  }));
  const narrow = element.clientWidth < 600;
  return plot(element, traces, {
    height: narrow ? 460 : 540,
    xaxis: axis(1, explained[0]),
    yaxis: axis(2, explained[1]),
    showlegend: Boolean(clusters) && traces.length <= MOST_IN_LEGEND,
    legend: { itemsizing: "constant", ...(narrow && { orientation: "h", y: -0.2 }) },
  });
}
