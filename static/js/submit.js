import { RecipeFields } from "./recipe.js";
import { Upload } from "./upload.js";

const form = document.getElementById("job");
const button = form.querySelector(".launch button");
const recipe = new RecipeFields(form);
const table = new Upload(form.querySelector("[data-upload=table]"), () => recipe.check());

form.addEventListener("chosen", () => {
  for (const example of form.elements.example) example.checked = false;
});

form.addEventListener("change", ({ target }) => {
  if (target.name === "example") table.send([["example", target.value]]);
  else if (target.name) recipe.check();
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
  await table.pending;
  const answer = await recipe.check();
  if (answer?.problem) setBusy(false);
  else form.submit();
});

addEventListener("pageshow", () => setBusy(false));
