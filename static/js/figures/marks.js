// Each kind of mark in Plotly's terms: traces, shapes and annotations.

import { asText, colourOf, hasWebGL, scaleOf, shapeOf } from "./look.js";

// Beyond this many points in a panel SVG is slow, and WebGL takes over where the browser has it.
const MOST_SVG_POINTS = 3000;
const LEAST_PIXELS_PER_BOX = 5;

function colourBar(title, { narrow }) {
  return { title: { text: asText(title) }, thickness: 12, outlinewidth: 0, orientation: narrow ? "h" : "v" };
}

function Points(mark, { panel, ...room }) {
  const count = panel.marks.reduce((sum, { kind, x }) => sum + (kind === "Points" ? x.length : 0), 0);
  const isDeep = mark.z && hasWebGL;
  const marker = { size: isDeep ? mark.size / 1.8 : mark.size, opacity: 0.85, color: colourOf(mark.colour), symbol: shapeOf(mark.colour), line: { width: 0 } };
  if (mark.values) Object.assign(marker, { color: mark.values, colorscale: scaleOf("rising"), colorbar: colourBar(mark.name, room) });
  const flat = count > MOST_SVG_POINTS && hasWebGL ? "scattergl" : "scatter";
  const hoverinfo = mark.hover ? `text${mark.name && !mark.values ? "+name" : ""}` : panel.x.hidden ? "skip" : "x+y";
  const trace = { type: isDeep ? "scatter3d" : flat, mode: "markers", x: mark.x, y: mark.y, z: mark.z, marker, hoverinfo };
  if (!isDeep) trace.unselected = { marker: { opacity: 0.12 } };
  return { traces: [{ ...trace, text: mark.hover?.map(asText), meta: mark.members, name: asText(mark.name) }] };
}

function band(x, low, high, color, shape) {
  const edge = (y) => ({ x, y, mode: "lines", line: { width: 0, shape }, hoverinfo: "skip" });
  return [edge(low), { ...edge(high), fill: "tonexty", fillcolor: `${color}38` }];
}

function Line(mark, { panel }) {
  const color = colourOf(mark.colour);
  const text = panel.x.names && mark.x.map((position) => asText(panel.x.names[position] ?? ""));
  const line = { color: mark.faint ? `${color}50` : color, width: mark.faint ? 1 : 2, dash: mark.dashed ? "dash" : "solid" };
  const trace = { x: mark.x, y: mark.y, text, hoverinfo: text ? "text+y" : "x+y", mode: mark.dots ? "lines+markers" : "lines", line, marker: { size: 5 } };
  return { traces: [...(mark.low ? band(mark.x, mark.low, mark.high, color) : []), trace] };
}

function Bars(mark, { panel }) {
  const [along, out] = panel.x.names ? ["x", "y"] : ["y", "x"];
  const color = Array.isArray(mark.colour) ? mark.colour.map(colourOf) : colourOf(mark.colour);
  const hovertext = (mark.hover ?? panel[along].names).map(asText);
  const trace = { type: "bar", orientation: along === "x" ? "v" : "h", [along]: [...mark.values.keys()], [out]: mark.values };
  return { traces: [{ ...trace, marker: { color }, hovertext, hoverinfo: mark.hover ? "text" : `text+${out}` }] };
}

function Boxes({ quantiles: [lowerfence, q1, median, q3, upperfence], colour }, { width }) {
  const [x, color] = [[...median.keys()], colourOf(colour)];
  if (width >= LEAST_PIXELS_PER_BOX * x.length) {
    return { traces: [{ type: "box", x, lowerfence, q1, median, q3, upperfence, line: { color, width: 1.2 }, hoverinfo: "y" }] };
  }
  // Boxes that are thinner than their own outlines would merge into one block.
  const middle = { x, y: median, mode: "lines", line: { shape: "hvh", color, width: 1.5 }, hoverinfo: "y" };
  return { traces: [...band(x, lowerfence, upperfence, color, "hvh"), ...band(x, q1, q3, color, "hvh"), middle] };
}

function Cells(mark, { panel, ...room }) {
  const columns = panel.x.names.map(asText);
  const hovertext = panel.y.names.map(asText).map((row) => columns.map((column) => `${row}<br>${column}`));
  const trace = { type: "heatmap", z: mark.values, hovertext, hovertemplate: "%{hovertext}<br>%{z}<extra></extra>", hoverongaps: false };
  if (mark.limits) [trace.zmin, trace.zmax] = mark.limits;
  if (mark.texts) Object.assign(trace, { text: mark.texts.map((row) => row.map(asText)), texttemplate: "%{text}", xgap: 1, ygap: 1 });
  return { traces: [{ ...trace, colorscale: scaleOf(mark.scale), showscale: Boolean(mark.name), colorbar: colourBar(mark.name, room) }] };
}

function Rule(mark) {
  const [on, over] = mark.axis === "x" ? ["x", "y"] : ["y", "x"];
  const ends = { [`${on}0`]: mark.at, [`${on}1`]: mark.at, [`${over}ref`]: `${over} domain`, [`${over}0`]: 0, [`${over}1`]: 1 };
  return { shapes: [{ type: "line", ...ends, line: { color: colourOf(mark.colour), width: 1.5, dash: "dot" } }] };
}

function Links({ ends, colour, arrows }) {
  const [x, y] = [0, 1].map((axis) => ends.flatMap((link) => [link[axis], link[axis + 2], null]));
  const marker = { symbol: "arrow", angleref: "previous", size: ends.flatMap(() => [0, 9, 0]) };
  return { traces: [{ x, y, mode: arrows ? "lines+markers" : "lines", marker, line: { color: colourOf(colour), width: 1 }, hoverinfo: "skip" }] };
}

function Labels({ x, y, texts, colour, boxed }) {
  const color = colourOf(colour);
  const look = boxed
    ? { bgcolor: "white", bordercolor: color, borderwidth: 1.5, borderpad: 4, font: { size: 11 } }
    : { yanchor: "bottom", yshift: 3, borderpad: 0, bgcolor: "#ffffffa0", font: { size: 11, color } };
  return { annotations: texts.map((text, place) => ({ x: x[place], y: y[place], text: asText(text), showarrow: false, ...look })) };
}

export const MARKS = { Points, Line, Bars, Boxes, Cells, Rule, Links, Labels };
