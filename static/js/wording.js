// A table of measurements or distances has features and objects where the form says genes and samples.

const WORDS = { gene: "feature", Gene: "Feature", sample: "object", Sample: "Object" };
const NOT_EXPRESSION = ["measurements", "distances"];
const FIXED_TEXT = ".step > h2, .field label, .field .hint, .field select:not([data-names-of]) option";
const originals = new Map();

export function useWordsFor(kind) {
  for (const element of document.querySelectorAll(FIXED_TEXT)) {
    for (const node of [...element.childNodes].filter(({ nodeType }) => nodeType === Node.TEXT_NODE)) {
      if (!originals.has(node)) originals.set(node, node.data);
      const text = originals.get(node);
      node.data = NOT_EXPRESSION.includes(kind) ? text.replace(/\b(gene|sample)(?=s?\b(?!-))/gi, (word) => WORDS[word]) : text;
    }
  }
}
