import { html, mathml, type TemplateResult } from "lit";
import { formatNumber } from "./format.ts";
import { isLetter, symbol } from "./notation.ts";

type Node = TemplateResult;
/** A number is formatted, a string is read as notation, and a node is put in as it is. */
type Part = number | string | Node;

const TOKEN = /"[^"]*"|\*\p{L}|\d+(?:\.\d+)?(?:e−?\d+)?|\S/gu;
/** Set with no space round them. */
const TIGHT = "()[]‖|/.√";
const SIGNS = "−+±";

function leaf(token: string, previous: string | Node | undefined): Node {
  if (token.startsWith('"')) return mathml`<mtext>${token.slice(1, -1).replaceAll(" ", "\u00a0")}</mtext>`;
  if (token.startsWith("*")) return mathml`<mi mathvariant="normal" class="vector">${token.slice(1)}</mi>`;
  if (/^[\d∞½]/.test(token)) return mathml`<mn>${token}</mn>`;
  if (token === "Σ")
    return mathml`<mo largeop="false" movablelimits="false" lspace="0.1em" rspace="0.1em">∑</mo>`;
  // Letters take their slant from CSS, so that they come from the text face. An italic f leans into its neighbours.
  if (token === "f") return mathml`<mi mathvariant="normal" class="tall">f</mi>`;
  if (/\p{L}/u.test(token))
    return mathml`<mi mathvariant="normal">${isLetter(token) ? symbol(token) : token}</mi>`;
  if (token === ",") return mathml`<mo lspace="0" rspace="0.3em">,</mo>`;
  const opens = previous === undefined || (typeof previous === "string" && "=≈≤≥<>([,×·".includes(previous));
  if (TIGHT.includes(token) || (SIGNS.includes(token) && opens)) {
    return mathml`<mo stretchy="false" lspace="0" rspace="0">${token}</mo>`;
  }
  if (SIGNS.includes(token)) return mathml`<mo lspace="0.22em" rspace="0.22em">${token}</mo>`;
  return mathml`<mo>${token}</mo>`;
}

/** Without a mathematics font, scripts hang from their base's ink. So every base is given the size of an "a". */
function scripted(base?: Node, below?: Node, above?: Node): Node {
  const even = mathml`<mpadded height="0.55em" depth="0">${base}</mpadded>`;
  if (!above) return mathml`<msub>${even}${below}</msub>`;
  return below ? mathml`<msubsup>${even}${below}${above}</msubsup>` : mathml`<msup>${even}${above}</msup>`;
}

/** Reads tokens up to the closing brace, or to their end. */
function row(tokens: (string | Node)[]): Node {
  const nodes: Node[] = [];
  let previous: string | Node | undefined;
  const next = (before?: string | Node): Node => {
    const token = tokens.shift() ?? "";
    if (typeof token !== "string") return token;
    return token === "{" ? row(tokens) : leaf(token, before);
  };
  // Firefox shrinks a row that is a script, but not a lone letter in a text face.
  const nextScript = (): Node => mathml`<mrow>${next()}</mrow>`;
  while (tokens.length > 0 && tokens[0] !== "}") {
    const token = tokens[0];
    if (token === "_" || token === "^") {
      tokens.shift();
      const [base, script] = [nodes.pop(), nextScript()];
      const power = token === "_" && tokens[0] === "^" && tokens.shift() ? nextScript() : undefined;
      nodes.push(token === "_" ? scripted(base, script, power) : scripted(base, undefined, script));
    } else nodes.push(next(previous));
    previous = token;
  }
  tokens.shift();
  return mathml`<mrow>${nodes}</mrow>`;
}

function tokenize(part: Part): (string | Node)[] {
  if (typeof part === "object") return [part];
  return (typeof part === "number" ? formatNumber(part) : part).replaceAll("-", "−").match(TOKEN) ?? [];
}

/**
 * MathML from plain notation: letters are variables, `*w` is a vector, `"text"` is upright,
 * and `_`, `^` and braces work as in TeX.
 */
export function m(strings: TemplateStringsArray, ...parts: Part[]): Node {
  return row(
    strings.flatMap((text, i) => [...tokenize(text), ...(i < parts.length ? tokenize(parts[i]) : [])]),
  );
}

export const fraction = (top: Part, bottom: Part): Node => mathml`<mfrac>${m`${top}`}${m`${bottom}`}</mfrac>`;

/** A term with its sign as the operator: "− 2", where "+ −2" would stand. */
export const signed = (value: number) => `${value < 0 ? "−" : "+"} ${formatNumber(Math.abs(value))}`;

/** Text that may hold anything, such as a point's name. */
export const upright = (text: string): Node => mathml`<mtext>${text}</mtext>`;

/** Notation inside a sentence. */
export const math = (strings: TemplateStringsArray, ...parts: Part[]) =>
  html`<span class="inline-math"><math>${m(strings, ...parts)}</math></span>`;

/** A displayed equation. It may wrap between its pieces, so start each later one with its "=". */
export const equation = (...pieces: Node[]) =>
  html`<div class="equation">${pieces.map((piece) => html`<math displaystyle="true">${piece}</math>`)}</div>`;
