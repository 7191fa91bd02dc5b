// Colours and text, as all figures show them.

const COLOURS = JSON.parse(document.getElementById("colours").textContent);

export const GRID = "#ebe9e4";
export const NARROW = 600;
export const SMALL_FONT = `11px ${getComputedStyle(document.body).fontFamily}`;
export const hasWebGL = Boolean(document.createElement("canvas").getContext("webgl"));

export function colourOf(colour) {
  return COLOURS.named[colour] ?? COLOURS.numbered[colour] ?? COLOURS.numbered[0];
}

// Shapes keep classes apart once the colours that can be told apart have run out.
export function shapeOf(colour) {
  return COLOURS.shapes[colour] ?? "circle";
}

export function scaleOf(name) {
  return COLOURS.scales[name].map((colour, step, all) => [step / (all.length - 1), colour]);
}

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

// The number of a class's colour in a heatmap's track.
export const colourInTrack = (track, code) => (code < 0 ? 0 : track.first_colour + code);

export function widestOf(texts, font = SMALL_FONT) {
  ruler.font = font;
  return Math.ceil(Math.max(0, ...texts.map((text) => ruler.measureText(text).width)));
}

// Plotly reads a little HTML in any text, and names must appear as they were written.
export function asText(name) {
  return String(name).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("\n", "<br>");
}
