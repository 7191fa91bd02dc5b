// A figure's controls. Those that exist are kept, so that the one in use keeps the focus.

import { make } from "../elements.js";

function showSelect(field, { name, options, chosen }, choose) {
  const select = field.querySelector("select") ?? field.appendChild(make("select", { onchange: () => choose({ [name]: select.value }) }));
  select.replaceChildren(...options.map((option) => new Option(option, option, false, option === chosen)));
}

function showSlider(field, { name, options, chosen }, choose) {
  if (!field.querySelector("input")) field.append(make("input", { type: "range" }));
  const slider = Object.assign(field.querySelector("input"), { max: options.length - 1, ariaValueText: chosen });
  slider.oninput = () => choose({ [name]: options[slider.value] });
  // An answer that comes while it is being dragged is already behind.
  if (!slider.matches(":focus")) slider.value = options.indexOf(chosen);
}

export function showControls(parent, controls, choose) {
  const fields = new Map([...parent.children].map((field) => [field.dataset.name, field]));
  for (const control of controls.filter(({ options }) => options.length > 1)) {
    const field = fields.get(control.name) ?? parent.appendChild(make("label", { className: "field" }, control.title));
    field.dataset.name = control.name;
    fields.delete(control.name);
    (control.slider ? showSlider : showSelect)(field, control, choose);
  }
  for (const field of fields.values()) field.remove();
}
