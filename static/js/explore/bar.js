// The bar that shows the selection: its size, its list, and what can be done with it.

import { copy } from "../clipboard.js";
import { make } from "../elements.js";
import { counted, objectNames } from "./names.js";
import { selection } from "./selection.js";

const ROWS_AT_ONCE = 100;

export function startBar(bar, showGene) {
  const [form, list] = bar.children;
  const [body, more] = [list.querySelector("tbody"), list.querySelector(":scope > button")];
  let listed = [];
  let isTicking = false;

  // A row that is unticked stays, so that it can be ticked again.
  function tick(member, checked) {
    isTicking = true;
    selection.set(checked ? [...selection.members, member] : [...selection.members].filter((other) => other !== member));
    isTicking = false;
  }

  async function addRows() {
    const { ids, names, clusters } = await objectNames();
    for (const member of listed.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE).filter((it) => it < ids.length)) {
      const box = make("input", { type: "checkbox", checked: true, ariaLabel: names[member], onchange: () => tick(member, box.checked) });
      const name = showGene ? make("button", { type: "button", className: "link", onclick: () => showGene(ids[member], { zoom: true }) }, names[member]) : names[member];
      body.append(make("tr", {}, ...[box, name, ids[member], String(clusters?.[member] ?? "")].map((cell) => make("td", {}, cell))));
    }
    more.hidden = body.rows.length >= listed.length;
  }

  function update() {
    bar.hidden = !selection.members.size;
    form.querySelector("strong").textContent = `${counted(selection.members.size)} selected`;
    form.elements.members.value = [...selection.members];
    if (isTicking) return;
    listed = [...selection.members];
    body.replaceChildren();
    if (!list.hidden) addRows();
  }

  form.elements.list.addEventListener("click", () => {
    list.hidden = !list.hidden;
    form.elements.list.ariaExpanded = !list.hidden;
    update();
  });
  form.elements.copy.addEventListener("click", async () => {
    const { ids } = await objectNames();
    copy([...selection.members].map((member) => ids[member]).join("\n"), form.elements.copy);
  });
  form.elements.clear.addEventListener("click", () => selection.set([]));
  more.addEventListener("click", addRows);
  selection.watch(update);
  update();
}
