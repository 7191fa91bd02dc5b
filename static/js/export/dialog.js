// The dialog that exports a figure: its settings, a preview, and the downloads. The address keeps the settings.

import { address } from "../address.js";
import { downloadInPlace, whenMade } from "./files.js";

const PAUSE_IN_TYPING = 400;

const dialog = document.getElementById("export");
const [form, paper, image, problem, status] = [".export-settings", ".export-paper", "img", ".problem", "[role=status]"].map((it) => dialog.querySelector(it));
const links = dialog.querySelectorAll("[data-format]");
const inputs = new Map([...form.querySelectorAll("input, select")].map((input) => [input.name.replace("export.", ""), input]));
const textOf = (input) => (input.type === "checkbox" ? (input.checked ? "on" : "") : input.value);
const defaults = new Map([...inputs].map(([name, input]) => [name, textOf(input)]));

let figure, typing;
let wanted = "";

const prefix = () => `export.${figure.name}.`;
const urlOf = (format) => `${figure.element.dataset.url.replace(/figures(?=\/[^/]+$)/, "exports")}.${format}?${new URLSearchParams([...figure.choices, ...address.under(prefix())])}`;

async function preview() {
  const url = (wanted = urlOf("png"));
  const isWanted = () => dialog.open && wanted === url;
  [paper.ariaBusy, status.textContent] = ["true", "Drawing…"];
  try {
    const file = await (await whenMade(url, isWanted))?.blob();
    if (!file || !isWanted()) return;
    URL.revokeObjectURL(image.src);
    [image.src, image.hidden, problem.textContent] = [URL.createObjectURL(file), false, ""];
  } catch (error) {
    if (!isWanted()) return;
    problem.textContent = error.message;
  }
  [paper.ariaBusy, status.textContent] = ["false", ""];
}

function update(pause) {
  for (const [name, input] of inputs) address.set(prefix() + name, textOf(input) === defaults.get(name) ? null : textOf(input));
  for (const link of links) link.href = urlOf(link.dataset.format);
  [wanted, paper.ariaBusy] = ["", "true"];
  clearTimeout(typing);
  typing = setTimeout(preview, pause);
}

// The settings that would change nothing in this figure.
function idleSettings({ panels, caption }) {
  const hasScale = !panels || panels.some(({ marks }) => marks.some(({ kind, values }) => values && kind !== "Bars"));
  return [...(hasScale ? [] : ["scale", "low", "high"]), ...(panels?.[0].z ? [] : ["z_label"]), ...(caption ? [] : ["caption"])];
}

export function openExport(chosen) {
  figure = chosen;
  const [kept, idle] = [new Map(address.under(prefix())), idleSettings(figure.chart)];
  for (const [name, input] of inputs) {
    if (input.type === "checkbox") input.checked = kept.has(name);
    else input.value = kept.get(name) ?? defaults.get(name);
    input.closest(".field").hidden = idle.includes(name);
  }
  inputs.get("title").placeholder = figure.chart.title;
  [image.hidden, image.alt, problem.textContent] = [true, `Preview: ${figure.element.ariaLabel}`, ""];
  dialog.showModal();
  update(0);
}

form.addEventListener("input", () => update(PAUSE_IN_TYPING));
form.addEventListener("submit", (event) => event.preventDefault());
// The fields are emptied only after this event.
form.addEventListener("reset", () => setTimeout(update));
for (const link of links) downloadInPlace(link, status);
