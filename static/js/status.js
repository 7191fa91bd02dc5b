// Follows a job while it is queued or running, and reloads the page when it has ended.

const LABELS = { queued: "Queued", running: "Running" };
const SHORTEST_WAIT = 100;
const LONGEST_WAIT = 2000;

const panel = document.getElementById("waiting");
const heading = document.getElementById("status");
const stage = document.getElementById("stage");
const bar = panel.querySelector("progress");

// Writing the same text again would make a screen reader repeat it.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function show(state) {
  const label = LABELS[state.status];
  document.title = document.title.replace(/^\w+/, label);
  heading.className = `status ${state.status}`;
  setText(heading, label);
  setText(stage, state.place ? `Place in line: ${state.place}` : state.stage);
  bar.hidden = Boolean(state.place);
  bar.value = state.percent;
}

async function poll() {
  try {
    const response = await fetch(panel.dataset.statusUrl);
    if (response.status >= 500) throw new Error(response.statusText);
    const state = response.status === 404 ? {} : await response.json();
    if (!LABELS[state.status]) return location.reload();
    show(state);
  } catch {
    setText(stage, "The server does not answer just now. The job is safe, and this page keeps trying.");
  }
  // A short job shows its end at once, and a long one costs the server little.
  setTimeout(poll, Math.min(LONGEST_WAIT, Math.max(SHORTEST_WAIT, performance.now() / 20)));
}

poll();
