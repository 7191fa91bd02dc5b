// Asks again until a scoring is done, and then shows it.

const LONGEST_PAUSE = 2000;
const PATIENCE = 20_000;
const started = Date.now();

async function ask() {
  const response = await fetch(location.pathname).catch(() => null);
  if (response && response.status !== 202 && response.status < 500) return location.reload();
  const waited = Date.now() - started;
  if (waited > PATIENCE) document.querySelector("[role=status]").textContent = "The server is busy, or its worker is not running. This page keeps trying.";
  setTimeout(ask, Math.min(150 + waited / 10, LONGEST_PAUSE));
}

ask();
