import { asText, GRID, widestOf } from "./look.js";

const PIXELS_PER_LABEL = 14;
const TICK_PIXELS = 8;
const TITLE_PIXELS = 22;

function cutTo(label, widest) {
  const letters = [...label];
  if (widestOf([label]) <= widest) return label;
  while (letters.length && widestOf([`${letters.join("")}…`]) > widest) letters.pop();
  return `${letters.join("")}…`;
}

// As many of a named axis's labels as `pixels` can hold.
function ticksOf(axis, pixels, isLevel, widest) {
  const labels = axis.labels.map((label) => cutTo(label, widest));
  const every = Math.ceil((labels.length * PIXELS_PER_LABEL) / pixels);
  const tickvals = [...labels.keys()].filter((position) => position % every === 0);
  const longest = widestOf(tickvals.map((position) => labels[position])) + 6;
  const turned = isLevel && longest > pixels / tickvals.length;
  return { tickvals, ticktext: tickvals.map((position) => asText(labels[position])), turned, depth: turned || !isLevel ? longest : 16 };
}

// Plotly's settings for an axis that is `pixels` long, and the margin that its labels need.
export function axisOf(axis, pixels, { isLevel, bare = false, widest = Infinity }) {
  const settings = { gridcolor: GRID, zerolinecolor: "#d5d2cb", tickfont: { size: 11 } };
  if (axis.limits) settings.range = axis.log ? axis.limits.map(Math.log10) : axis.limits;
  if (axis.hidden) return [{ ...settings, visible: false }, 4];
  if (axis.log) settings.type = "log";
  if (axis.whole) settings.tickformat = ",d";
  if (!isLevel && pixels < 120) settings.nticks = 4;
  let depth = isLevel ? 16 : 36;
  if (axis.names) {
    const { tickvals, ticktext, turned, depth: needed } = ticksOf(axis, pixels, isLevel, widest);
    Object.assign(settings, { tickvals, ticktext, tickangle: turned ? -90 : 0, ticks: "", ticklabeloverflow: "allow", showgrid: false, zeroline: false });
    depth = needed;
  }
  if (bare) return [{ ...settings, showticklabels: false }, 4];
  if (axis.title) settings.title = { text: asText(axis.title), standoff: 6, font: { size: 12 } };
  return [{ ...settings, automargin: true }, depth + TICK_PIXELS + (axis.title ? TITLE_PIXELS : 0)];
}
