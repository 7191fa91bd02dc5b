// What a heatmap's colours mean.

import { make } from "../elements.js";
import { legend } from "../figures/legend.js";
import { colourInTrack, scaleOf } from "../figures/look.js";

const MOST_CLASSES = 40;

export const brief = (value) => Number(value.toPrecision(3)).toLocaleString("en", { maximumSignificantDigits: 3 }).replace("-", "−");

function scaleKey(name, scale, [low, high]) {
  const bar = make("span", { className: "ramp" });
  bar.style.background = `linear-gradient(to right, ${scaleOf(scale).map(([, colour]) => colour)})`;
  return make("ul", { className: "legend" }, make("li", {}, make("strong", {}, name)), make("li", {}, brief(low), bar, brief(high)));
}

function trackKey(track) {
  const { name, classes, values, unclassed } = track;
  const known = [...new Set(values)].filter((value) => value !== null).sort((a, b) => a - b);
  if (!classes) return known.length ? scaleKey(name, "rising", [known[0], known.at(-1)]) : "";
  const key = legend(known.slice(0, MOST_CLASSES).map((code) => ({ name: classes[code] ?? unclassed, colour: colourInTrack(track, code), shape: "square" })), name);
  if (known.length > MOST_CLASSES) key.append(make("li", {}, `and ${known.length - MOST_CLASSES} more`));
  return key;
}

export function keysOf(view) {
  const tracks = [view.rows, view.columns].flatMap((strip) => strip.tracks.slice(strip.bands.length ? 1 : 0));
  return [scaleKey(view.unit, view.scale, view.limits), ...tracks.map(trackKey)];
}
