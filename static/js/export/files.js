// Exports are made on request, so the server is asked again until the file is there.

import { make } from "../elements.js";

const FIRST_PAUSE = 150;
const LONGEST_PAUSE = 1000;
const PATIENCE = 300_000;

// The response that holds the file, or null once it is no longer wanted. Throws a sentence for the reader.
export async function whenMade(url, isWanted = () => true) {
  const started = Date.now();
  while (isWanted()) {
    const response = await fetch(url, { headers: { Accept: "application/json" } }).catch(() => null);
    if (!response) throw new Error("The server does not answer. Try again in a moment.");
    if (response.status === 200) return response;
    const { message = "This file could not be made. Reload the page and try again." } = await response.json().catch(() => ({}));
    if (response.status !== 202) throw new Error(message);
    const waited = Date.now() - started;
    if (waited > PATIENCE) throw new Error("The server is too busy to make this file. Try again later.");
    await new Promise((resume) => setTimeout(resume, Math.min(FIRST_PAUSE + waited / 10, LONGEST_PAUSE)));
  }
  return null;
}

// Keeps the reader on the page while the link's file is made, and says so in `status`.
export function downloadInPlace(link, status) {
  link.addEventListener("click", async (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.ariaDisabled) return;
    const { href } = link;
    [link.ariaDisabled, status.textContent] = ["true", "Making the file…"];
    try {
      await (await whenMade(href)).body.cancel();
      make("a", { href, download: "" }).click();
      status.textContent = "";
    } catch (error) {
      status.textContent = error.message;
    } finally {
      link.ariaDisabled = null;
    }
  });
}
