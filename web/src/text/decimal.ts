/** A finite decimal number, as typed or as pasted from typeset notes; otherwise NaN. */
export function parseDecimal(text: string): number {
  const plain = text.trim().replaceAll("−", "-");
  const value = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}

/** Far more than anyone types, and too little to nest deeper than the stack. */
const MAX_TYPED = 500;

/** Typed arithmetic in one spelling, with no spaces: "−1 ½" becomes "-1-1/2", and "0,5²" becomes "0.5^2". */
export const plainArithmetic = (typed: string) =>
  typed
    .replaceAll("²", "^2")
    .replace(/[¼-¾⅐-⅞]/g, " $&")
    .normalize("NFKC")
    .replaceAll("−", "-")
    .replaceAll("⁄", "/")
    .replaceAll(",", ".")
    .replace(/^\s*([+-]?)(\d+)\s+(?=\d+ ?\/ ?\d+\s*$)/, (_, sign, whole) => sign + whole + (sign || "+"))
    // Any other two numbers in a row must not run into one.
    .replace(/([\d.])\s+(?=[\d.])/g, "$1?")
    .replace(/\s/g, "");

/**
 * A number as people type one: also 0,5 and 1 5/12 and ½ and 2/sqrt(1/2), and with `c`, 1/4 + C/2. Otherwise NaN,
 * as for 3/2√2 and 1/2/3, which can be read in two ways.
 */
export function parseTyped(typed: string, c = Number.NaN): number {
  let rest = plainArithmetic(typed).toLowerCase();
  const take = (pattern: RegExp) => {
    const [found] = rest.match(pattern) ?? [];
    rest = rest.slice(found?.length);
    return found;
  };
  const atom = (): number => {
    if (take(/^(√|sqrt)/)) return Math.sqrt(atom());
    if (take(/^c/)) return c;
    if (!take(/^\(/)) return Number(take(/^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?/));
    const inner = sum();
    return take(/^\)/) ? inner : Number.NaN;
  };
  const power = (): number => (take(/^[+-]/) === "-" ? -1 : 1) * atom() ** (take(/^\^/) ? power() : 1);
  const product = (): number => {
    let value = power();
    while (/^[√sc(]/.test(rest) || take(/^[*·×]/)) value *= power();
    if (take(/^\//)) value /= power();
    return take(/^[*·×]/) ? value * product() : value;
  };
  const sum = (): number => product() + (/^[+-]/.test(rest) ? sum() : 0);
  const value = rest.length <= MAX_TYPED ? sum() : Number.NaN;
  return !rest && Number.isFinite(value) ? value : Number.NaN;
}

/** The same for a number of any size. 1,500 is a thousand times more in some countries than in others, and so is NaN. */
export const parseQuantity = (typed: string) =>
  /^\s*[+−-]?[1-9]\d{0,2},\d{3}\s*$/.test(typed) ? Number.NaN : parseTyped(typed);

/** What `parseQuantity` takes, for a message. */
export const QUANTITY_FORMS = "Type it as 1.5, 1,5 or 3/2, with no comma between thousands.";
