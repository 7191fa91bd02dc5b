// Every gene's or object's ID, name and place, fetched when first needed.

const { dataset } = document.getElementById("explorer") ?? {};
const fetched = new Map();

async function load(url) {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(response.statusText);
    const all = await response.json();
    return { ...all, names: all.names ?? all.ids };
  } catch (error) {
    // The next search asks again.
    fetched.delete(url);
    throw error;
  }
}

function listing(url) {
  if (!fetched.has(url)) fetched.set(url, load(url));
  return fetched.get(url);
}

export const objectNames = () => listing(dataset.objectsUrl);
export const geneNames = () => listing("ofGenes" in dataset ? dataset.objectsUrl : dataset.genesUrl);

export function counted(count, noun = dataset.noun) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun.slice(0, -1) : noun}`;
}
