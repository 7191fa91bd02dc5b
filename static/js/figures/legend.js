import { make } from "../elements.js";
import { colourOf } from "./look.js";

// The page's own legend, which wraps and can be read out. Each entry has a name, a colour and a swatch's shape.
export function legend(entries, title) {
  const items = entries.map(({ name, colour, shape }) => {
    const key = make("span", { className: `swatch ${shape}` });
    key.style.setProperty("--colour", colourOf(colour));
    return make("li", {}, key, name);
  });
  return make("ul", { className: "legend" }, ...(title ? [make("li", {}, make("strong", {}, title))] : []), ...items);
}
