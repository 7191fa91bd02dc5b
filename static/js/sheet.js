// The sample sheet as a grid. Each edit is uploaded as a sheet like any other, so the server needs no second path.

import { make } from "./elements.js";

const FILE_NAME = "Typed sample sheet.tsv";

function quoted(cell) {
  return `"${cell.replaceAll('"', '""')}"`;
}

export class SheetGrid {
  #shown;
  #samples = [];
  // What was typed outlasts its sample's row, since a sample that was left out or a table that was replaced may return.
  #typed = { names: [], rows: new Map() };
  #isSetAside = false;
  #saving;

  constructor(upload) {
    this.upload = upload;
    this.element = document.getElementById("sheet");
    this.table = this.element.querySelector("table");
    this.table.addEventListener("change", () => this.#save());
    this.table.addEventListener("paste", (event) => this.#paste(event));
    this.table.addEventListener("keydown", (event) => this.#moveOnEnter(event));
    this.element.querySelector("[data-use]").addEventListener("click", () => this.#save());
    this.element.querySelector("[data-add]").addEventListener("click", () => {
      this.#draw([...this.#columns(), { name: `column ${this.#columns().length + 1}`, cells: [] }]);
      this.table.rows[0].lastChild.firstChild.select();
    });
  }

  get #wasTyped() {
    if (this.upload.busy) return this.upload.pending === this.#saving;
    return Boolean(this.upload.key.value) && this.upload.name === FILE_NAME;
  }

  // Withdraws the typed sheet, which the server would refuse for other samples, until its own are shown again.
  setAside() {
    this.#commit();
    if (!this.#wasTyped) return;
    this.#keepTyping();
    this.#isSetAside = true;
    this.#shown = null;
    this.upload.clear();
  }

  show(sheet) {
    this.element.hidden = !sheet;
    if (!sheet || JSON.stringify(sheet) === this.#shown) return;
    const hasOtherSamples = String(sheet.samples) !== String(this.#samples);
    if (hasOtherSamples) this.#commit();
    if (this.upload.busy) return;
    this.#shown = JSON.stringify(sheet);
    // What comes back from our own edit is already on the screen, perhaps with more typed since.
    if (this.#wasTyped && !hasOtherSamples) return;
    if (this.#wasTyped) this.#keepTyping();
    else if (this.upload.key.value || !this.#isSetAside) this.#typed.rows.clear();
    this.#samples = sheet.samples;
    const { names, rows } = this.#typed;
    if (sheet.samples.some((sample) => rows.get(sample)?.some(Boolean))) {
      this.#draw(names.map((name, at) => ({ name, cells: sheet.samples.map((sample) => rows.get(sample)?.[at]) })));
      return this.#save();
    }
    const described = sheet.columns.length > 0;
    this.#announce({ described, suggested: Boolean(sheet.suggested) });
    this.#draw(described ? sheet.columns : [{ name: "group", cells: sheet.suggested ?? [] }]);
  }

  // A browser reports an edit only when its cell loses the focus.
  #commit() {
    if (this.table.contains(document.activeElement)) document.activeElement.blur();
  }

  #keepTyping() {
    if (!this.#samples.length) return;
    const columns = this.#columns();
    this.#typed.names = columns.map(({ name }) => name);
    this.#samples.forEach((sample, row) => this.#typed.rows.set(sample, columns.map(({ cells }) => cells[row])));
  }

  #announce({ described, suggested = false }) {
    for (const part of this.element.querySelectorAll("[data-suggestion], [data-use]")) part.hidden = !suggested;
    const invitation = suggested ? "Type the groups, or use those suggested" : "Type the groups";
    this.element.querySelector("summary").textContent = described ? "See or edit the sample sheet" : invitation;
  }

  #draw(columns) {
    const input = (value, ariaLabel) => make("input", { value, ariaLabel });
    this.table.replaceChildren();
    const heading = this.table.createTHead().insertRow();
    heading.append(make("th", {}, "Sample"), ...columns.map(({ name }, at) => make("th", {}, input(name, `Name of column ${at + 1}`))));
    const body = this.table.createTBody();
    this.#samples.forEach((sample, row) => {
      const cells = columns.map(({ name, cells }) => make("td", {}, input(cells[row] ?? "", `${name} of ${sample}`)));
      body.insertRow().append(make("th", { scope: "row", title: sample }, sample), ...cells);
    });
  }

  #columns() {
    const [names, ...rows] = [...this.table.rows].map((row) => [...row.querySelectorAll("input")].map(({ value }) => value.trim()));
    return names.map((name, at) => ({ name: name || `column ${at + 1}`, cells: rows.map((row) => row[at]) }));
  }

  #save() {
    const columns = this.#columns().filter(({ cells }) => cells.some(Boolean));
    if (!columns.length) return this.upload.remove.click();
    const rows = this.#samples.map((sample, row) => [sample, ...columns.map(({ cells }) => cells[row])]);
    const text = [["sample", ...columns.map(({ name }) => name)], ...rows].map((row) => row.map(quoted).join("\t")).join("\n");
    this.upload.send([["samples", new File([text], FILE_NAME)]]);
    this.#saving = this.upload.pending;
    this.#isSetAside = false;
    this.#announce({ described: true });
  }

  #inputAt(from, down, right) {
    const cell = from.parentElement;
    return this.table.rows[cell.parentElement.rowIndex + down]?.cells[cell.cellIndex + right]?.firstChild;
  }

  #paste(event) {
    const text = event.clipboardData.getData("text").replace(/\r?\n$/, "");
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    text.split(/\r?\n/).forEach((line, down) =>
      line.split("\t").forEach((value, right) => Object.assign(this.#inputAt(event.target, down, right) ?? {}, { value })),
    );
    this.#save();
  }

  // Enter moves down, as in a spreadsheet. It must not submit the job.
  #moveOnEnter(event) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    this.#commit();
    (this.#inputAt(event.target, 1, 0) ?? event.target).select();
  }
}
