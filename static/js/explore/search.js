// Finds one gene, selects a pasted list of objects, or finds the genes of a sample.

import { counted, geneNames, objectNames } from "./names.js";
import { selection } from "./selection.js";

const MOST_SUGGESTED = 10;
const MOST_TOLD = 8;

// Without case, and without an Ensembl ID's version.
const loosely = (name) => name.trim().toLowerCase().replace(/^(ens[a-z]*\d+)\.\d+$/, "$1");

function membersCalled(listing, name) {
  listing.index ??= Map.groupBy([...listing.ids.keys()].flatMap((member) => (
    [...new Set([listing.ids[member], listing.names[member]].map(loosely))].map((key) => ({ key, member }))
  )), ({ key }) => key);
  const members = (listing.index.get(loosely(name)) ?? []).map(({ member }) => member);
  // The fly's dl and Dl are different genes.
  const exact = members.filter((member) => [listing.ids[member], listing.names[member]].includes(name.trim()));
  return exact.length ? exact : members;
}

// A list may be split by commas or spaces, and a name may hold either.
function namesIn(text, isKnown) {
  return [/[\t\n]/, /[,;]/, /\s/].reduce(
    (parts, separator) => parts.flatMap((part) => (isKnown(part) ? [part] : part.split(separator))), [text],
  ).map((name) => name.trim().replace(/^["']|["']$/g, "")).filter(Boolean);
}

export function startSearch(form, told, showGene, showPeak) {
  const field = form.elements.wanted;
  // Until now, Enter would have reloaded the page.
  form.querySelector("button").disabled = false;

  field.addEventListener("input", async () => {
    const [{ names }, start] = [await geneNames(), loosely(field.value)];
    const similar = start ? names.filter((name) => name.toLowerCase().startsWith(start)) : [];
    const shortest = [...new Set(similar)].sort((a, b) => a.length - b.length).slice(0, MOST_SUGGESTED);
    field.list.replaceChildren(...shortest.map((name) => new Option(name)));
  });

  // A one-line field would turn the lines of a pasted column into spaces.
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    field.setRangeText(event.clipboardData.getData("text").trim().replace(/\s*[\r\n]\s*/g, "\t"), field.selectionStart, field.selectionEnd, "end");
  });

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [genes, objects] = await Promise.all([geneNames(), objectNames()]);
    const isKnown = (name) => membersCalled(genes, name).length + membersCalled(objects, name).length > 0;
    const wanted = [...new Set(namesIn(field.value, isKnown))];
    const absent = wanted.filter((name) => !isKnown(name));
    const peak = wanted.length && !wanted.some(isKnown) && (await showPeak(field.value));
    if (peak) return (told.textContent = peak);
    const members = new Set(wanted.flatMap((name) => membersCalled(objects, name)));
    const [gene] = wanted.flatMap((name) => membersCalled(genes, name));
    if (members.size) selection.set(members);
    if (gene !== undefined && (wanted.length === 1 || !members.size)) showGene(genes.ids[gene], { zoom: true });
    const some = absent.slice(0, MOST_TOLD).join(", ") + (absent.length > MOST_TOLD ? ` and ${absent.length - MOST_TOLD} more` : "");
    told.textContent = [
      members.size > 1 && `Found and selected ${counted(members.size)}.`,
      absent.length && `Not among those analysed: ${some}. excluded.tsv lists the genes that were left out, and why.`,
    ].filter(Boolean).join(" ");
  });
}
