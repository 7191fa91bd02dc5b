// Lays a chart's panels out, and has Plotly draw each.

import { make } from "../elements.js";
import { axisOf } from "./axes.js";
import { makeSelectable } from "./lasso.js";
import { legend } from "./legend.js";
import { asText, hasWebGL, NARROW, shapeOf } from "./look.js";
import { MARKS } from "./marks.js";

const LEAST_PANEL_WIDTH = 150;
const MOST_FOR_LABELS = 0.5;
const SCALE_PIXELS = 70;
// The buttons are listed so that Plotly offers none that sends data to its cloud.
const BUTTONS = { flat: ["zoom2d", "pan2d", "resetScale2d"], deep: ["orbitRotation", "pan3d", "resetCameraDefault3d"] };

function layoutOf(panel, chart, width, { narrow, bare }) {
  const isMatrix = panel.equal && panel.x.names;
  const hasScale = panel.marks.some(({ kind, values, name }) => name && values && kind !== "Bars");
  const [right, top] = [10 + (hasScale && !narrow) * SCALE_PIXELS, 10 + (hasScale && narrow) * SCALE_PIXELS];
  // On a phone a matrix's rows take their names from its columns, which leaves it room.
  const sideways = (pixels) => axisOf(panel.y, pixels, { isLevel: false, widest: width * MOST_FOR_LABELS, bare: narrow && isMatrix && panel.y.names.length > 8 });
  const across = width - sideways(chart.height)[1] - right;
  const height = isMatrix ? Math.min(chart.height, across) : chart.height;
  const [yaxis, left] = sideways(height);
  const [xaxis, bottom] = axisOf(panel.x, isMatrix ? height : across, { isLevel: true, bare });
  if (panel.equal && !isMatrix) yaxis.scaleanchor = "x";
  const layout = { xaxis, yaxis, height: top + height + bottom, margin: { l: left, r: right, t: top, b: bottom } };
  if (isMatrix) layout.width = left + height + right;
  if (panel.z && hasWebGL) {
    const titled = ({ title }) => ({ title: { text: asText(title), font: { size: 11 } }, tickfont: { size: 10 }, showspikes: false });
    layout.scene = { xaxis: titled(panel.x), yaxis: titled(panel.y), zaxis: titled(panel.z), aspectmode: "cube", camera: { eye: { x: 1.45, y: -1.45, z: 0.7 }, center: { z: -0.15 } } };
    layout.margin = { l: 0, r: right, t: top, b: 0 };
  }
  return layout;
}

async function drawPanel(element, panel, chart, room) {
  const width = element.clientWidth;
  const drawn = panel.marks.map((mark) => MARKS[mark.kind](mark, { panel, width, ...room }));
  const all = (part) => drawn.flatMap((parts) => parts[part] ?? []);
  const { fontFamily, color } = getComputedStyle(document.body);
  const isAlone = chart.panels.length === 1;
  const hasLasso = chart.selectable && !(panel.z && hasWebGL);
  const layout = {
    ...layoutOf(panel, chart, width, room),
    font: { family: fontFamily, color, size: 12 },
    hovermode: "closest",
    hoverlabel: { namelength: -1 },
    barmode: "stack",
    showlegend: false,
    dragmode: !isAlone || room.narrow ? false : hasLasso ? "lasso" : undefined,
    shapes: all("shapes"),
    annotations: all("annotations"),
  };
  const modeBarButtons = [layout.scene ? BUTTONS.deep : [...(hasLasso ? ["lasso2d"] : []), ...BUTTONS.flat]];
  const config = { responsive: !layout.width, displaylogo: false, modeBarButtons, displayModeBar: isAlone && "hover" };
  await Plotly.newPlot(element, all("traces"), layout, config);
  if (hasLasso) makeSelectable(element);
}

// One for all panels.
function legendOf({ panels }) {
  const named = panels.flatMap(({ marks }) => marks).filter(({ name, kind, values }) => name && (kind === "Bars" || !values));
  const entries = [...new Map(named.map((mark) => [mark.name, mark])).values()].map(({ name, kind, colour, dashed }) => (
    { name, colour, shape: { Points: shapeOf(colour), Bars: "square", Line: dashed ? "dashed" : "line", Rule: "dashed" }[kind] }
  ));
  return entries.length ? [legend(entries)] : [];
}

export function drawChart(canvas, chart) {
  for (const plot of canvas.querySelectorAll(".js-plotly-plot")) Plotly.purge(plot);
  const narrow = canvas.clientWidth < NARROW;
  const fitting = Math.floor(canvas.clientWidth / (chart.panels[0].x.hidden ? LEAST_PANEL_WIDTH : 2 * LEAST_PANEL_WIDTH));
  const grid = make("div", { className: chart.stacked ? "panels stacked" : "panels" });
  grid.style.setProperty("--columns", Math.max(1, Math.min(chart.columns, fitting)));
  grid.style.minWidth = `${chart.least_width}px`;
  const plots = chart.panels.map(({ title }) => {
    const plot = make("div");
    grid.append(make("div", {}, ...(title ? [make("p", { className: "panel-title" }, title)] : []), plot));
    return plot;
  });
  if (chart.least_width > canvas.clientWidth) canvas.tabIndex = 0;
  // The height is held meanwhile, or the page would jump.
  canvas.style.minHeight = `${canvas.hasChildNodes() ? canvas.clientHeight : 0}px`;
  canvas.replaceChildren(grid, ...legendOf(chart));
  const drawing = chart.panels.map((panel, place) => drawPanel(plots[place], panel, chart, { narrow, bare: chart.stacked && place < plots.length - 1 }));
  return Promise.all(drawing).then(() => canvas.style.removeProperty("min-height"));
}
