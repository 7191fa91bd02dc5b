import { recall, remember } from "./memory.js";
import { Preview } from "./preview.js";
import { RecipeFields } from "./recipe.js";
import { SheetGrid } from "./sheet.js";
import { Upload } from "./upload.js";
import { useWordsFor } from "./wording.js";

const LONGEST_WAIT = 1500;
const WAIT_AFTER_A_LOSS = 3000;
const PAUSE_IN_TYPING = 250;
// Changing one of these gives the table other samples.
const RESHAPING = ["read.orientation", "read.sheet"];
const NUMBERS_OF_CLUSTERS = "[name^='cluster.'][name$='.k']";

const form = document.getElementById("job");
const button = form.querySelector(".launch .primary");
const advice = document.getElementById("advice");
const design = document.getElementById("design");
const recipe = new RecipeFields(form);
const preview = new Preview(recipe, () => refresh());
const table = new Upload(form.querySelector("[data-upload=table]"), tableChanged);
const samples = new Upload(form.querySelector("[data-upload=samples]"), () => refresh());
const geneInfo = new Upload(form.querySelector("[data-upload=gene_info]"), () => refresh());
const geneSets = new Upload(form.querySelector("[data-upload=gene_sets]"), () => refresh());
const toLabel = new Upload(form.querySelector("[data-upload=to_label]"), () => refresh());
const uploads = [table, samples, geneInfo, geneSets, toLabel];
const collection = document.getElementById("collection");
const sheet = new SheetGrid(samples);
let nextPoll;

async function refresh(wait = 60) {
  clearTimeout(nextPoll);
  const answer = await recipe.check();
  remember(recipe);
  if (answer === null && table.key.value) nextPoll = setTimeout(refresh, WAIT_AFTER_A_LOSS);
  if (!answer) return null;
  preview.show(answer);
  document.getElementById("read-options").hidden = !table.key.value;
  advice.hidden = !answer.advise_kmeans;
  if (answer.reading || answer.trying) nextPoll = setTimeout(refresh, wait, Math.min(LONGEST_WAIT, wait * 1.3));
  if (answer.preview?.problem) {
    if (answer.preview.names) recipe.offerAlso(answer.preview.names);
  } else if (!answer.reading) {
    offer(answer.preview);
    useWordsFor(answer.preview);
  }
  return answer;
}

function offer({ names, sheet: described } = {}) {
  recipe.offer(names);
  design.hidden = !design.querySelector(".field:not([hidden])");
  sheet.show(described);
}

// Another table has other columns, while a corrected file of the same name keeps what was chosen for it.
function tableChanged({ renamed }) {
  preview.forgetRoles();
  if (renamed) {
    recipe.reset([...form.querySelectorAll("#read-options [name], [data-names-of]")].map(({ name }) => name));
    sheet.setAside();
    offer();
  }
  refresh();
}

table.input.addEventListener("chosen", () => {
  for (const example of form.elements.example) example.checked = false;
});

// The server copies a chosen collection, which is then an upload like any other.
if (collection) {
  collection.removeAttribute("name");
  collection.addEventListener("change", () => {
    if (collection.value) geneSets.send([["collection", collection.value]]);
    else geneSets.remove.click();
    collection.focus();
  });
  geneSets.input.addEventListener("chosen", () => (collection.value = ""));
  geneSets.remove.addEventListener("click", () => (collection.value = ""));
}

form.addEventListener("change", ({ target }) => {
  if (RESHAPING.includes(target.name)) sheet.setAside();
  // Its drop area is hidden with the predictor's options, where it could not be removed.
  if (target.name === "evaluate" && !target.checked) toLabel.clear();
  if (target.name === "example") table.send([["example", target.value]]);
  else if (target.name) refresh();
});

// A browser reports a change only when the field loses the focus. Half a column's name is not worth reading the table for.
form.addEventListener("input", ({ target }) => {
  if (!target.matches("input:not([type]), [type=number]") || !target.name.includes(".") || target.name.startsWith("read.")) return;
  // The number of clusters stays when the algorithm changes.
  if (target.matches(NUMBERS_OF_CLUSTERS)) for (const other of form.querySelectorAll(NUMBERS_OF_CLUSTERS)) if (other !== target) other.value = target.value;
  clearTimeout(nextPoll);
  nextPoll = setTimeout(refresh, PAUSE_IN_TYPING);
});

advice.querySelector("button").addEventListener("click", () => {
  recipe.set("cluster.method", "kmeans");
  button.focus();
  refresh();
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
  let answer;
  // A file that is chosen while Submit waits is the one that was meant.
  do {
    await Promise.all(uploads.map(({ pending }) => pending));
    answer = await refresh();
  } while (uploads.some(({ busy }) => busy));
  const failed = uploads.find((upload) => upload.failed) ?? (!table.key.value && table);
  if (!failed && !answer?.problem) return form.submit();
  setBusy(false);
  if (!failed) return;
  recipe.problem.textContent = failed.label.textContent || "Choose a file or an example first.";
  failed.input.focus();
});

addEventListener("pageshow", () => setBusy(false));
offer();
await recall(recipe, uploads);
if (table.key.value) refresh();
