// The page's state lives after the # of its address, so that the address reopens the view. It never reaches a log.

const fromAddress = () => location.hash.slice(1);
const isState = (text) => text.includes("=");

const state = new URLSearchParams(isState(fromAddress()) ? fromAddress() : "");
let pending;

// Safari refuses more than a hundred changes of address in ten seconds.
function write() {
  clearTimeout(pending);
  pending = setTimeout(() => history.replaceState(null, "", state.size ? `#${state}` : location.pathname), 120);
}

export const address = {
  get: (name) => state.get(name),
  toString: () => String(state),

  set(name, value) {
    if (value) state.set(name, value);
    else state.delete(name);
    write();
  },

  // The entries whose names start with `prefix`, without it.
  under: (prefix) => [...state].filter(([name]) => name.startsWith(prefix)).map(([name, value]) => [name.slice(prefix.length), value]),
};

addEventListener("hashchange", () => {
  if (isState(fromAddress())) location.reload();
  else address.set("at", fromAddress());
});

document.getElementById(state.get("at"))?.scrollIntoView();
