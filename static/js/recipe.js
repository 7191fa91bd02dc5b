// Keeps the recipe's fields in step with the server, which owns the recommendation and every rule.

import { offerGroups } from "./groups.js";
import { currentToken } from "./token.js";

export class RecipeFields {
  #latest = 0;
  #names = {};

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
    const isOnOffer = !control.dataset?.namesOf || [...control.options].some(({ value }) => value === text);
    if (!isOnOffer) control.add(new Option(text, text));
    if (control.type === "checkbox") control.checked = Boolean(text);
    else if (control instanceof RadioNodeList) for (const radio of control) radio.checked = radio.value === text;
    else control.value = text;
  }

  // Hands fields back to the recommendation, as if they had never been touched.
  reset(names) {
    const baseline = JSON.parse(this.form.elements.baseline.value);
    for (const name of names) {
      this.set(name, "");
      baseline[name] = "";
    }
    this.form.elements.baseline.value = JSON.stringify(baseline);
  }

  // Offers the table's own names. A name that was chosen stays, so that the server can say why it no longer fits.
  offer(names = {}) {
    this.#names = names;
    const sides = [names.gene_column, names.sample_column];
    const [object_column, attribute_column] = this.textOf("objects") === "genes" ? sides : sides.toReversed();
    for (const select of this.form.querySelectorAll("[data-names-of]")) {
      const found = { ...names, object_column, attribute_column }[select.dataset.namesOf] ?? [];
      const offered = [...new Set([...found, select.value])].filter(Boolean);
      const chosen = select.value;
      if (String(offered) !== String([...select.options].slice(1).map((option) => option.value))) {
        select.replaceChildren(select.options[0], ...offered.map((name) => new Option(name, name)));
        select.value = chosen;
      }
      select.closest(".field").hidden = !offered.length && !select.required;
    }
    this.#showChosenMethods();
  }

  offerAlso(names) {
    this.offer({ ...this.#names, ...names });
  }

  texts() {
    const names = [...this.form.elements].map(({ name }) => name).filter((name) => name && name !== "csrfmiddlewaretoken");
    return Object.fromEntries(names.map((name) => [name, this.textOf(name)]));
  }

  // Resolves to what the server makes of these texts, or to null when its answer was lost.
  ask(texts) {
    const body = new URLSearchParams({ ...texts, csrfmiddlewaretoken: currentToken(this.form) });
    return fetch(this.form.dataset.checkUrl, { method: "POST", body })
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
  }

  // As `ask`, and follows the answer. Resolves to undefined when a newer check has overtaken this one.
  async check() {
    this.#showChosenMethods();
    const ticket = ++this.#latest;
    const answer = await this.ask(this.texts());
    if (ticket !== this.#latest) return undefined;
    if (!answer) return null;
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
    for (const field of this.form.querySelectorAll("[data-groups-of]")) offerGroups(field, this.#names.groups?.[this.textOf(field.dataset.groupsOf)]);
    for (const group of this.form.querySelectorAll("[data-shown-if]")) {
      group.hidden = this.textOf(group.dataset.shownIf) !== group.dataset.equals;
    }
  }
}
