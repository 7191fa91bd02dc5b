// Every gene's or object's ID, name and place, fetched when first needed.

const { dataset } = document.getElementById("explorer") ?? {};
const fetched = new Map();

function listing(url) {
  if (!fetched.has(url)) fetched.set(url, fetch(url).then((response) => response.json()).then((all) => ({ ...all, names: all.names ?? all.ids })));
  return fetched.get(url);
}

export const objectNames = () => listing(dataset.objectsUrl);
export const geneNames = () => listing("ofGenes" in dataset ? dataset.objectsUrl : dataset.genesUrl);

export function counted(count, noun = dataset.noun) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun.slice(0, -1) : noun}`;
}
