// Paints a window of the heatmap on a canvas.

import { colourInTrack, colourOf, scaleOf, SMALL_FONT } from "../figures/look.js";

const INK = colourOf("ink");
const SELECTED = "#9c1f3d";
const STEPS = 256;

// A scale as rows of red, green, blue and opacity.
function ramp(name) {
  const context = new OffscreenCanvas(STEPS, 1).getContext("2d");
  context.fillStyle = context.createLinearGradient(0, 0, STEPS, 0);
  for (const [at, colour] of scaleOf(name)) context.fillStyle.addColorStop(at, colour);
  context.fillRect(0, 0, STEPS, 1);
  return new Uint32Array(context.getImageData(0, 0, STEPS, 1).data.buffer);
}

function picture(values, scale, [low, high]) {
  const [colours, image] = [ramp(scale), new ImageData(values[0].length, values.length)];
  const step = (value) => Math.min(Math.max(Math.floor(((value - low) / (high - low || 1)) * STEPS), 0), STEPS - 1);
  new Uint32Array(image.data.buffer).set(values.flat().map((value) => (value === null ? 0 : colours[step(value)])));
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// A pen on which x runs along the side and y across it, whether the side is the rows or the columns.
function along(context, isRows, draw) {
  context.save();
  if (isRows) context.transform(0, 1, 1, 0, 0, 0);
  draw();
  context.restore();
}

function paintTree(context, side) {
  const depth = (height) => 1 + (side.treeDepth - 1) * (1 - height);
  context.beginPath();
  context.rect(side.from, 0, side.length, side.treeDepth);
  context.clip();
  context.beginPath();
  for (const [first, firstHeight, second, secondHeight, height] of side.strip.links) {
    context.moveTo(side.pixelOf(first), depth(firstHeight));
    context.lineTo(side.pixelOf(first), depth(height));
    context.lineTo(side.pixelOf(second), depth(height));
    context.lineTo(side.pixelOf(second), depth(secondHeight));
  }
  Object.assign(context, { strokeStyle: INK, lineWidth: 0.8 });
  context.stroke();
}

function paintTracks(context, side) {
  const { edges, stop } = side.strip;
  for (const { track, from, depth } of side.tracks) {
    if (!track.classes) {
      const known = track.values.filter((value) => value !== null);
      context.drawImage(picture([track.values], "rising", [Math.min(...known), Math.max(...known)]), side.from, from, side.length, depth);
      continue;
    }
    track.values.forEach((code, bin) => {
      const [first, last] = [edges[bin], edges[bin + 1] ?? stop].map((place) => Math.round(side.pixelOf(place)));
      context.fillStyle = colourOf(colourInTrack(track, code));
      context.fillRect(first, from, last - first, depth);
    });
  }
}

function write(context, text, x, y, { turned = false, most, align = "left", colour = INK, bold = false }) {
  context.save();
  context.translate(x, y);
  if (turned) context.rotate(-Math.PI / 2);
  Object.assign(context, { fillStyle: colour, textAlign: turned ? "right" : align, font: `${bold ? "bold " : ""}${context.font}` });
  let shown = text;
  while (shown.length > 2 && context.measureText(shown).width > most) shown = `${shown.slice(0, -2)}…`;
  context.fillText(shown, 0, 0);
  context.restore();
}

function paintWords(context, side, isRows, { down, across, right, height }, gene) {
  const [x, y] = [across.from + across.length + 8, down.from + down.length + 8];
  const beside = (text, pixel, look) => write(context, text, x, pixel, { most: right - 8, ...look });
  const below = (text, pixel, look) => write(context, text, pixel, y, { turned: true, most: height - y, ...look });
  const { strip } = side;
  for (const { track, from, depth } of side.tracks) (isRows ? below : beside)(track.name, from + depth / 2, { bold: true });
  for (const [bin, label] of side.hasNames ? strip.labels.entries() : []) {
    const look = isRows && strip.ids[bin] === gene ? { bold: true, colour: SELECTED } : {};
    (isRows ? beside : below)(label, side.pixelOf(strip.start + bin + 0.5), look);
  }
  for (const [number, first, end] of strip.bands) {
    const [start, stop] = [Math.max(first, strip.start), Math.min(end, strip.stop)];
    if (side.pixelOf(stop) - side.pixelOf(start) < (isRows ? 12 : 7 * String(number).length + 4)) continue;
    const at = [side.pixelOf((start + stop) / 2), side.tracks[0].from + side.tracks[0].depth / 2];
    Object.assign(context, { shadowColor: "#000", shadowBlur: 2 });
    write(context, String(number), ...(isRows ? at.toReversed() : at), { align: "center", colour: "#fff", bold: true });
    context.shadowColor = "transparent";
  }
}

// Lines between the clusters, and a mark beyond the cells for each selected place.
function paintOver(context, side, other, selected) {
  context.fillStyle = "#fff";
  for (const [, start] of side.strip.bands.length < side.length / 8 ? side.strip.bands.slice(1) : []) {
    context.fillRect(Math.round(side.pixelOf(start)) - 1, other.from, 2, other.length);
  }
  context.fillStyle = SELECTED;
  for (const place of side.strip.grouped ? selected.filter((it) => it >= side.strip.start && it < side.strip.stop) : []) {
    context.fillRect(side.pixelOf(place), other.from + other.length + 1, Math.max(side.pixelOf(place + 1) - side.pixelOf(place), 1), 5);
  }
}

export function paint(canvas, view, layout, { selected, gene }) {
  const { down, across, width, height } = layout;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { imageSmoothingEnabled: false, textBaseline: "middle", font: SMALL_FONT });
  context.drawImage(picture(view.values, view.scale, view.limits), across.from, down.from, across.length, down.length);
  for (const [side, other] of [[down, across], [across, down]]) {
    const isRows = side === down;
    if (side.strip.links) along(context, isRows, () => paintTree(context, side));
    along(context, isRows, () => paintTracks(context, side));
    along(context, isRows, () => paintOver(context, side, other, selected));
    paintWords(context, side, isRows, layout, gene);
  }
}
