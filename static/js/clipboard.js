// Copies the text, and says so on the button for a moment.
export async function copy(text, button) {
  button.dataset.label ??= button.textContent;
  // The clipboard API exists only over HTTPS and on localhost, and a lab's server may be neither.
  const copied = (await navigator.clipboard?.writeText(text).then(() => true, () => false)) || copyByCommand(text);
  button.textContent = copied ? "Copied" : "Could not copy";
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
}

function copyByCommand(text) {
  document.addEventListener("copy", (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  }, { once: true });
  return document.execCommand("copy");
}
