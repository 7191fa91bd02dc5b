// Buttons that copy, and forms that ask first.

for (const button of document.querySelectorAll("[data-copies]")) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    const source = document.getElementById(button.dataset.copies);
    getSelection().selectAllChildren(source);
    // The clipboard API exists only over HTTPS and on localhost, and a lab's server may be neither.
    const copied = await (navigator.clipboard?.writeText(source.textContent).then(() => true, () => false));
    button.textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
    setTimeout(() => (button.textContent = label), 2000);
  });
}

for (const form of document.querySelectorAll("[data-confirm]")) {
  form.addEventListener("submit", (event) => {
    if (!confirm(form.dataset.confirm)) event.preventDefault();
  });
}
