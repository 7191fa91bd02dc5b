import { Preview } from "./preview.js";
import { RecipeFields } from "./recipe.js";
import { SheetGrid } from "./sheet.js";
import { Upload } from "./upload.js";
import { useWordsFor } from "./wording.js";

const LONGEST_WAIT = 1500;

const form = document.getElementById("job");
const button = form.querySelector(".launch button");
const design = document.getElementById("design");
const recipe = new RecipeFields(form);
const preview = new Preview(recipe, () => refresh());
const table = new Upload(form.querySelector("[data-upload=table]"), tableChanged);
const samples = new Upload(form.querySelector("[data-upload=samples]"), () => refresh());
const geneInfo = new Upload(form.querySelector("[data-upload=gene_info]"), () => refresh());
const sheet = new SheetGrid(samples);
let nextPoll;

async function refresh(wait = 60) {
  clearTimeout(nextPoll);
  const answer = await recipe.check();
  if (!answer) return null;
  preview.show(answer);
  document.getElementById("read-options").hidden = !table.key.value;
  if (answer.reading) {
    nextPoll = setTimeout(refresh, wait, Math.min(LONGEST_WAIT, wait * 1.3));
  } else if (!answer.preview?.problem) {
    recipe.offer(answer.preview?.names);
    design.hidden = !design.querySelector(".field:not([hidden])");
    sheet.show(answer.preview?.sheet);
    useWordsFor(answer.preview?.kind);
  }
  return answer;
}

// Another table has other columns, while a corrected file of the same name keeps what was chosen for it.
function tableChanged({ renamed }) {
  const aboutTheTable = form.querySelectorAll("#read-options [name], [data-names-of]");
  if (renamed) recipe.reset([...aboutTheTable].map(({ name }) => name));
  if (renamed && sheet.wasTyped) samples.clear();
  refresh();
}

table.input.addEventListener("chosen", () => {
  for (const example of form.elements.example) example.checked = false;
});

form.addEventListener("change", ({ target }) => {
  if (target.name === "example") table.send([["example", target.value]]);
  else if (target.name) refresh();
});

function setBusy(busy) {
  button.setAttribute("aria-disabled", busy);
  button.textContent = busy ? "Submitting…" : "Submit";
}

// A browser reports text that is no number as an empty field, which would silently mean the default.
function unreadableNumber() {
  return [...form.querySelectorAll("[type=number]")].find((input) => input.validity.badInput && input.checkVisibility());
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (button.getAttribute("aria-disabled") === "true" || unreadableNumber()?.reportValidity() === false) return;
  setBusy(true);
  await Promise.all([table, samples, geneInfo].map(({ pending }) => pending));
  const answer = await refresh();
  const failed = [table, samples, geneInfo].find((upload) => upload.failed) ?? (!table.key.value && table);
  if (!failed && !answer?.problem) return form.submit();
  setBusy(false);
  if (!failed) return;
  recipe.problem.textContent = failed.label.textContent || "Choose a file or an example first.";
  failed.input.focus();
});

addEventListener("pageshow", () => setBusy(false));
design.hidden = !design.querySelector(".field:not([hidden])");
if (table.key.value) refresh();
