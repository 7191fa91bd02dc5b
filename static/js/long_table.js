// Tables that are too long to send: the server finds the rows.

import { make } from "./elements.js";

for (const form of document.querySelectorAll("[data-table-url]")) {
  const table = form.nextElementSibling.querySelector("table");
  const styles = [...table.tHead.rows[0].cells].map(({ className }) => className);
  let latest = 0;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", async () => {
    const ticket = ++latest;
    const { rows, caption } = await (await fetch(`${form.dataset.tableUrl}?${new URLSearchParams(new FormData(form))}`)).json();
    if (ticket !== latest) return;
    table.tBodies[0].replaceChildren(...rows.map((row) => make("tr", {}, ...row.map((cell, place) => make("td", { className: styles[place] }, cell)))));
    form.querySelector("[role=status]").textContent = caption;
  });
}
