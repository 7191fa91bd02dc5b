// Keeps the form with its entry in the browser's history, so that neither Back nor a reload costs the upload.

export function remember(recipe) {
  history.replaceState(recipe.texts(), "");
}

export async function recall(recipe, uploads) {
  const texts = history.state;
  // A click on the Submit tab reuses the entry too, and asks for a fresh form.
  if (!texts?.table_key || performance.getEntriesByType("navigation")[0]?.type === "navigate") return;
  // The server names only this visitor's uploads, so nothing comes back after a log-out or a deletion.
  const stored = (await recipe.ask(texts))?.uploads;
  if (!stored?.table || uploads.some(({ busy }) => busy)) return;
  for (const name of Object.keys(recipe.texts())) if (name in texts) recipe.set(name, texts[name]);
  for (const upload of uploads) {
    if (stored[upload.role]) upload.hold(stored[upload.role]);
    else upload.clear();
  }
}
