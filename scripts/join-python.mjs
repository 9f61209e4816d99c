// Joins the modules in python/ into the one widemargin.py that people copy.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.mjs";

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
  const modules = ["exporter.py", "widget.py"].map((name) => {
    const [, summary, imports, body] = readFileSync(join(root, "python", name), "utf8").match(PARTS);
    return { summary, imports: imports.split("\n").filter(Boolean), body };
  });
  return `"""widemargin for Python. Put this file beside your script or notebook. It needs NumPy alone.

${modules.map(({ summary }) => summary).join("\n")}

Part of widemargin, under the MIT licence.
"""

${mergeImports(modules.flatMap(({ imports }) => imports)).join("\n")}

__all__ = ["figure", "to_widemargin"]

${modules.map(({ body }) => body).join("\n\n")}`;
}
