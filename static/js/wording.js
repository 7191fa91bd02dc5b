// A table of measurements or distances has features and objects where the form says genes and samples, and
// one of single cells has cells.

const WORDS = { gene: "feature", Gene: "Feature", sample: "object", Sample: "Object" };
const FOR_CELLS = { sample: "cell", Sample: "Cell" };
const NOT_EXPRESSION = ["measurements", "distances"];
const FIXED_TEXT = ".step > h2, .field label, .field .hint, .field select:not([data-names-of]) option";
const originals = new Map();

export function useWordsFor({ kind, cells } = {}) {
  const words = NOT_EXPRESSION.includes(kind) ? WORDS : cells ? FOR_CELLS : {};
  for (const element of document.querySelectorAll(FIXED_TEXT)) {
    for (const node of [...element.childNodes].filter(({ nodeType }) => nodeType === Node.TEXT_NODE)) {
      if (!originals.has(node)) originals.set(node, node.data);
      node.data = originals.get(node).replace(/\b(gene|sample)(?=s?\b(?![- ]sheet))/gi, (word) => words[word] ?? word);
    }
  }
}
