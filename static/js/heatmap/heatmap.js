// The heatmap: zooming, moving, selecting and pointing. The server makes each window.

import { address } from "../address.js";
import { make } from "../elements.js";
import { counted, objectNames } from "../explore/names.js";
import { selection } from "../explore/selection.js";
import { brief, keysOf } from "./keys.js";
import { layOut } from "./layout.js";
import { paint } from "./paint.js";

const FEWEST_PLACES = 5;
const LEAST_DRAG = 5;
// Fewer columns all fit with their names, so zooming leaves them alone.
const MANY_COLUMNS = 60;

function windowOf({ total }, middle, size) {
  const count = Math.min(Math.max(Math.round(size), FEWEST_PLACES), total);
  const start = Math.min(Math.max(Math.round(middle - count / 2), 0), total - count);
  return count === total ? null : `${start}-${start + count}`;
}

const changed = (strip, { zoom = 1, move = 0 }) => {
  const size = strip.stop - strip.start;
  return windowOf(strip, strip.start + size / 2 + move * size, size / zoom);
};

export class Heatmap {
  #dragStart = null;

  constructor(figure) {
    this.figure = figure;
    this.canvas = make("canvas", { tabIndex: 0, role: "img" });
    [this.box, this.tip] = ["drag-box", "tip"].map((className) => make("div", { className, hidden: true }));
    this.keys = make("div", { className: "keys" });
    this.mode = make("select", {}, new Option("Zoom"), new Option("Select"));
    figure.canvas.append(make("div", { className: "heatmap" }, this.canvas, this.box, this.tip), this.keys);
    figure.controls.after(this.#tools());
    this.#listen();
    selection.watch(() => this.paint());
    new ResizeObserver(() => figure.canvas.clientWidth !== this.width && this.paint()).observe(figure.canvas);
  }

  show(view) {
    this.view = view;
    const names = view.rows.names?.length <= 60 ? ` Rows: ${view.rows.names.join(", ")}.` : "";
    this.canvas.ariaLabel = `Heatmap of ${view.caption}${names}`;
    this.keys.replaceChildren(...keysOf(view));
    return this.paint();
  }

  async paint() {
    const { order = [] } = selection.members.size ? await objectNames() : {};
    const selected = [...order.keys()].filter((place) => selection.members.has(order[place]));
    this.width = this.figure.canvas.clientWidth;
    this.layout = layOut(this.view, this.width);
    paint(this.canvas, this.view, this.layout, { selected, gene: address.get("gene") });
  }

  #zoom(zoom) {
    const { rows, columns } = this.view;
    const isWide = columns.total > MANY_COLUMNS && (columns.grouped || zoom < 1);
    this.figure.choose({ rows: changed(rows, { zoom }), ...(isWide && { columns: changed(columns, { zoom }) }) });
  }

  #move(side, move) {
    this.figure.choose({ [side]: changed(this.view[side], { move }) });
  }

  #tools() {
    const button = (text, ariaLabel, onclick) => make("button", { type: "button", className: "button small", ariaLabel, title: ariaLabel, onclick }, text);
    return make("div", { className: "controls" },
      make("label", { className: "field" }, "Drag to", this.mode),
      make("div", { className: "buttons" },
        button("+", "Zoom in", () => this.#zoom(3)),
        button("−", "Zoom out", () => this.#zoom(1 / 3)),
        button("↑", "Move up", () => this.#move("rows", -0.5)),
        button("↓", "Move down", () => this.#move("rows", 0.5)),
        button("Whole table", "Whole table", () => this.figure.choose({ rows: null, columns: null })),
      ),
    );
  }

  #listen() {
    const keys = {
      "+": () => this.#zoom(2), "=": () => this.#zoom(2), "-": () => this.#zoom(0.5),
      ArrowUp: () => this.#move("rows", -0.25), ArrowDown: () => this.#move("rows", 0.25),
      ArrowLeft: () => this.#move("columns", -0.25), ArrowRight: () => this.#move("columns", 0.25),
    };
    this.canvas.addEventListener("keydown", (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    });
    this.canvas.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      this.#dragStart = [event.offsetX, event.offsetY];
      this.canvas.setPointerCapture(event.pointerId);
    });
    this.canvas.addEventListener("pointermove", (event) => (this.#dragStart ? this.#showBox(event) : this.#showTip(event)));
    this.canvas.addEventListener("pointerup", (event) => this.#dragStart && this.#release(event));
    this.canvas.addEventListener("pointercancel", () => ([this.#dragStart, this.box.hidden] = [null, true]));
    this.canvas.addEventListener("pointerleave", () => (this.tip.hidden = true));
  }

  // For each side, the places that a drag covers: all of them, where it hardly moved or does not apply.
  #dragged({ offsetX, offsetY }) {
    const { across, down } = this.layout;
    return [[across, this.#dragStart[0], offsetX], [down, this.#dragStart[1], offsetY]].map(([side, from, to]) => {
      const applies = this.mode.value === "Select" ? side.strip.grouped : side === down || side.strip.total > MANY_COLUMNS;
      const moved = applies && Math.abs(to - from) >= (side === down || this.mode.value === "Select" ? LEAST_DRAG : 6 * LEAST_DRAG);
      const [start, stop] = moved ? [side.placeAt(Math.min(from, to)), side.placeAt(Math.max(from, to)) + 1] : [side.strip.start, side.strip.stop];
      return { side, moved, start, stop };
    });
  }

  #showBox(event) {
    const [x, y] = this.#dragged(event).map(({ side, start, stop, moved }) => ({ moved, from: side.pixelOf(start), size: side.pixelOf(stop) - side.pixelOf(start) }));
    Object.assign(this.box.style, { left: `${x.from}px`, width: `${x.size}px`, top: `${y.from}px`, height: `${y.size}px` });
    [this.box.hidden, this.tip.hidden] = [!x.moved && !y.moved, true];
  }

  #release(event) {
    const dragged = this.#dragged(event);
    const [columns, rows] = dragged.map(({ side, start, stop }) => windowOf(side.strip, (start + stop) / 2, stop - start));
    [this.#dragStart, this.box.hidden] = [null, true];
    const moved = dragged.find((it) => it.moved);
    if (!moved) this.#click(event);
    else if (this.mode.value === "Zoom") this.figure.choose({ rows, columns });
    else this.#select(moved, event);
  }

  async #select({ start, stop }, event) {
    selection.choose((await objectNames()).order.slice(start, stop), event);
  }

  // The place, and perhaps the track, that the pointer is on for each side.
  #pointed({ offsetX: x, offsetY: y }) {
    return [[this.layout.down, y, x], [this.layout.across, x, y]].map(([side, along, across]) => {
      if (!side.holds(along)) return null;
      const place = side.placeAt(along);
      const onTrack = side.tracks.find(({ from, depth }) => across >= from && across <= from + depth);
      return { strip: side.strip, place, bin: side.binOf(place), ...onTrack };
    });
  }

  #click(event) {
    const [row, column] = this.#pointed(event);
    const onBand = [row, column].find((it) => it?.isBands);
    if (onBand) {
      const [, start, stop] = onBand.strip.bands.find(([, first, end]) => first <= onBand.place && onBand.place < end) ?? [];
      if (stop) this.#select({ start, stop }, event);
    } else if (row?.strip.ids) {
      this.canvas.dispatchEvent(new CustomEvent("gene-chosen", { bubbles: true, detail: row.strip.ids[row.bin] }));
    } else if (row) {
      this.figure.choose({ rows: windowOf(row.strip, row.place, (row.strip.stop - row.strip.start) / 6) });
    }
  }

  #showTip(event) {
    const [row, column] = this.#pointed(event);
    const nameOf = ({ strip, bin }) => strip.names?.[bin] ?? counted((strip.edges[bin + 1] ?? strip.stop) - strip.edges[bin], strip.noun);
    const lines = [row, column].filter(Boolean).map(nameOf);
    if (row && column) lines.push(`${this.view.unit}: ${brief(this.view.values[row.bin][column.bin])}`);
    for (const { track, bin } of [row, column].filter((it) => it?.track)) {
      const value = track.values[bin];
      lines.push(`${track.name}: ${track.classes ? track.classes[value] ?? track.unclassed : value ?? track.unclassed}`);
    }
    this.tip.replaceChildren(...lines.map((line) => make("div", {}, line)));
    this.tip.hidden = !lines.length;
    const [x, y] = [Math.min(event.offsetX + 14, this.width - this.tip.offsetWidth), Math.max(event.offsetY - this.tip.offsetHeight - 8, 0)];
    Object.assign(this.tip.style, { left: `${x}px`, top: `${y}px` });
  }
}
