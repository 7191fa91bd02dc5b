// Where a heatmap's parts go. Rows and columns are laid out alike: a tree, tracks, the cells, and then names.

import { NARROW, SMALL_FONT, widestOf } from "../figures/look.js";

const TRACK = 13;
const BAND = 20;
const GAP = 3;
const TALLEST = 600;
const WIDEST_COLUMN = 70;
const TALLEST_ROW = 24;
const LONGEST_NAME = 190;
const PIXELS_PER_NAME = 11;

const countOf = ({ start, stop }) => stop - start;

// One side's geometry: `along` it lie the places, and `across` it the tree and the tracks.
class Side {
  constructor(strip, treeDepth) {
    this.strip = strip;
    this.treeDepth = strip.links ? treeDepth : 0;
    let at = this.treeDepth + (strip.links ? GAP : 0);
    this.tracks = strip.tracks.map((track, number) => {
      const depth = !number && strip.bands.length ? BAND : TRACK;
      at += depth + 1;
      return { track, from: at - depth - 1, depth, isBands: depth === BAND };
    });
    this.depth = at + (strip.tracks.length ? GAP : 0);
  }

  pixelOf(place) {
    return this.from + ((place - this.strip.start) * this.length) / countOf(this.strip);
  }

  placeAt(pixel) {
    const place = this.strip.start + Math.floor(((pixel - this.from) * countOf(this.strip)) / this.length);
    return Math.min(Math.max(place, this.strip.start), this.strip.stop - 1);
  }

  binOf(place) {
    return this.strip.edges.findLastIndex((edge) => edge <= place);
  }

  holds(pixel) {
    return pixel >= this.from && pixel < this.from + this.length;
  }

  get hasNames() {
    return Boolean(this.strip.labels) && this.length / countOf(this.strip) >= PIXELS_PER_NAME;
  }
}

const roomFor = (names) => Math.min(widestOf(names, `bold ${SMALL_FONT}`), LONGEST_NAME) + 10;

export function layOut({ rows, columns }, width) {
  const narrow = width < NARROW;
  const [down, across] = [new Side(rows, narrow ? 30 : 90), new Side(columns, narrow ? 30 : 55)];
  down.length = Math.min(TALLEST, TALLEST_ROW * countOf(rows));
  const trackNames = (strip) => strip.tracks.map(({ name }) => name);
  const right = Math.min(roomFor([...(down.hasNames ? rows.labels : []), ...trackNames(columns)]), width / 3);
  across.length = Math.min(width - down.depth - right, WIDEST_COLUMN * countOf(columns));
  [across.from, down.from] = [down.depth, across.depth + 2];
  const bottom = roomFor([...(across.hasNames ? columns.labels : []), ...trackNames(rows)]);
  return { down, across, right, width: across.from + across.length + right, height: down.from + down.length + bottom };
}
