// Keeps the recipe's fields in step with the server, which owns the recommendation and every rule.

export class RecipeFields {
  #latest = 0;

  constructor(form) {
    this.form = form;
    this.words = document.getElementById("words");
    this.problem = document.getElementById("problem");
    this.#showChosenMethods();
  }

  textOf(name) {
    const control = this.form.elements[name];
    if (control.type !== "checkbox") return control.value;
    return control.checked ? "on" : "";
  }

  set(name, text) {
    const control = this.form.elements[name];
    if (control.type === "checkbox") control.checked = Boolean(text);
    else control.value = text;
  }

  // Resolves to the server's answer, or to nothing when it was lost or a newer check has overtaken it.
  async check() {
    this.#showChosenMethods();
    const ticket = ++this.#latest;
    const body = new FormData(this.form);
    const answer = await fetch(this.form.dataset.checkUrl, { method: "POST", body })
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (!answer || ticket !== this.#latest) return null;
    const shown = JSON.parse(this.form.elements.baseline.value);
    for (const [name, text] of Object.entries(answer.values)) {
      // A field that was edited, even while the answer was on its way, is the user's.
      if (text !== shown[name] && this.textOf(name) === shown[name]) this.set(name, text);
    }
    this.form.elements.baseline.value = JSON.stringify(answer.baseline);
    this.words.textContent = answer.words;
    this.problem.textContent = answer.problem;
    this.#showChosenMethods();
    return answer;
  }

  #showChosenMethods() {
    for (const group of this.form.querySelectorAll("[data-shown-if]")) {
      group.hidden = this.textOf(group.dataset.shownIf) !== group.dataset.equals;
    }
  }
}
