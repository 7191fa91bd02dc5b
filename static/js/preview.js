// Shows what was understood of the table, and turns a change of a column's role into the recipe's read options.

const ONE_COLUMN = { id: "read.id_column", length: "read.length_column" };
const MANY_COLUMNS = { sample: "read.sample_columns", annotation: "read.annotation_columns", ignored: "read.ignore_columns" };

export class Preview {
  #key;
  #editedGrid;

  constructor(recipe, onChange) {
    this.recipe = recipe;
    this.element = document.getElementById("preview");
    this.status = document.getElementById("reading");
    this.element.addEventListener("change", ({ target }) => {
      this.#assign(target.dataset.column, target.value);
      this.#editedGrid = target.closest(".scroll");
      onChange();
    });
  }

  forgetRoles() {
    this.#editedGrid = null;
  }

  show({ reading, preview }) {
    this.status.textContent = reading ? "Reading the table… You need not wait for this to submit." : "";
    this.element.setAttribute("aria-busy", Boolean(reading));
    if (reading || preview?.key === this.#key) return;
    this.#key = preview?.key;
    const focused = document.activeElement.dataset.column;
    const scrolled = this.element.querySelector(".scroll")?.scrollLeft ?? 0;
    // The server's template has escaped every name and cell.
    this.element.innerHTML = preview?.html ?? "";
    // A role that is refused must be there to be changed back.
    if (preview?.problem && this.#editedGrid) this.element.append(this.#editedGrid);
    else this.forgetRoles();
    this.element.hidden = !preview;
    this.element.querySelector(".scroll")?.scrollTo(scrolled, 0);
    if (focused) this.element.querySelector(`[data-column="${CSS.escape(focused)}"]`)?.focus();
    if (preview?.problem) document.querySelector("#read-options details").open = true;
  }

  #assign(column, role) {
    for (const [its, name] of Object.entries(ONE_COLUMN)) {
      if (its === role) this.recipe.set(name, column);
      else if (this.recipe.textOf(name) === column) this.recipe.set(name, "");
    }
    for (const [its, name] of Object.entries(MANY_COLUMNS)) {
      const others = this.recipe.textOf(name).split("\n").filter((line) => line && line !== column);
      this.recipe.set(name, (its === role ? [...others, column] : others).join("\n"));
    }
  }
}
