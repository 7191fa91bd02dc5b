// The one selection of objects that the heatmap, the maps and the list share. Members are places in the input order.

import { address } from "../address.js";

// In the address each member is its gap to the one before, in base 36, and a run of neighbours is minus its length.
function encoded(members) {
  const gaps = members.map((member, place) => (member - (members[place - 1] ?? -1)).toString(36));
  return `.${gaps.join(".")}`.replace(/(\.1(?![^.])){3,}/g, (run) => `.-${(run.length / 2).toString(36)}`).slice(1);
}

function decoded(text) {
  const members = [];
  for (const gap of text.split(".").map((part) => parseInt(part, 36)).filter(Boolean)) {
    for (let step = 0; step < Math.max(-gap, 1) && members.length < MOST_MEMBERS; step++) members.push((members.at(-1) ?? -1) + Math.max(gap, 1));
  }
  return members;
}

const MOST_MEMBERS = 1_000_000;
const listeners = [];

export const selection = {
  members: new Set(decoded(address.get("selected") ?? "")),

  set(members) {
    this.members = new Set([...members].sort((a, b) => a - b));
    address.set("selected", encoded([...this.members]));
    for (const listener of listeners) listener();
  },

  // With Shift held, a new choice adds to the old.
  choose(members, { shiftKey } = {}) {
    this.set(shiftKey ? [...this.members, ...members] : members);
  },

  watch: (listener) => listeners.push(listener),
};
