// Joins the modules in python/ into the one widemargin.py that people copy.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.mjs";

/** Each comes after those that it imports. The docstring of one with a public function starts with its call. */
const MODULES = ["probes", "exporter", "widget"];

/** A one-line docstring, the imports, and the rest. */
const PARTS = /^"""(.+)"""\n((?:\n|(?:import|from) .+\n)+)([\s\S]+)$/;

/** One line for each module, with every name that any source takes from it. */
function mergeImports(lines) {
  const names = new Map();
  for (const line of lines) {
    const [, head, list] = line.match(/^(from \S+ import )(.+)/) ?? [line, line, ""];
    names.set(head, new Set([...(names.get(head) ?? []), ...list.split(", ")]));
  }
  return [...names].map(([head, list]) => head + [...list].join(", "));
}

export function joinPython() {
  const modules = MODULES.map((name) => {
    const [, summary, imports, body] = readFileSync(join(root, "python", `${name}.py`), "utf8").match(PARTS);
    const isForeign = (line) => line && !MODULES.includes(line.split(" ")[1]);
    return { summary, imports: imports.split("\n").filter(isForeign), body };
  });
  const publicSummaries = modules.map(({ summary }) => summary).filter((summary) => summary.startsWith("`"));
  return `"""widemargin for Python. Put this file beside your script or notebook. It needs NumPy alone.

${publicSummaries.join("\n")}

Part of widemargin, under the MIT licence.
"""

${mergeImports(modules.flatMap(({ imports }) => imports)).join("\n")}

__all__ = ["figure", "to_widemargin"]

${modules.map(({ body }) => body).join("\n\n")}`;
}
