// The two groups of a comparison are picked from the column's own, once the sample sheet is known.

export function offerGroups(field, groups = []) {
  const [lines, ...selects] = field.querySelectorAll("textarea, select");
  const typed = lines.value.split("\n");
  const chosen = typed.length === 2 && typed.every((name) => groups.includes(name)) ? typed : groups;
  const write = () => (lines.value = selects.map(({ value }) => value).join("\n"));
  lines.hidden = groups.length > 1;
  for (const [place, select] of selects.entries()) {
    Object.assign(select, { hidden: !lines.hidden, oninput: write });
    if (String(groups) !== String([...select.options].map(({ value }) => value))) select.replaceChildren(...groups.map((name) => new Option(name, name)));
    select.value = chosen[place];
  }
  if (lines.hidden) write();
}
