// The exports that the Files card lists.

import { downloadInPlace } from "./files.js";

for (const row of document.querySelectorAll("#exports li")) downloadInPlace(row.querySelector("a"), row.querySelector("[role=status]"));
