import { css, unsafeCSS } from "lit";

/** Light and dark values. A page overrides one with `--wm-<name>`; styles here read it as `--<name>`. */
const colors = {
  paper: ["#ffffff", "#16191e"],
  surface: ["#f5f6f8", "#1f242b"],
  ink: ["#1b2230", "#e9ecf1"],
  muted: ["#596273", "#a2abb9"],
  line: ["#e1e4ea", "#333a45"],
  edge: ["#848d9c", "#737d8c"],
  accent: ["#5b3fc4", "#b5a3ff"],
  danger: ["#b8233f", "#ff8598"],
  // The first two stay apart under every common colour-vision deficiency; shapes do the rest.
  "class-0": ["#d0670a", "#f5a04a"],
  "class-1": ["#1670b8", "#5cb3f5"],
  "class-2": ["#0a8a66", "#3fcda0"],
  "class-3": ["#b8508c", "#ea94c5"],
  "class-4": ["#7d6c00", "#dcd05a"],
  "class-5": ["#596273", "#b9c1cd"],
} as const;

export type ColorName = keyof typeof colors;
export const colorNames = Object.keys(colors) as ColorName[];

/** The theme as a canvas needs it. */
export interface Palette extends Readonly<Record<ColorName, string>> {
  readonly classes: readonly string[];
  readonly font: string;
}

const declare = (index: 0 | 1) =>
  unsafeCSS(colorNames.map((name) => `--${name}: var(--wm-${name}, ${colors[name][index]});`).join(""));

export const lightTokens = css`
  ${declare(0)}
  --font: var(--wm-font, -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif);
  --serif: Charter, "Bitstream Charter", Cambria, "Noto Serif", "Times New Roman", serif;
  --radius: var(--wm-radius, 10px);
  color-scheme: light;
`;

export const darkTokens = css`
  ${declare(1)}
  color-scheme: dark;
`;

function paletteOf(color: (name: ColorName) => string, font: string): Palette {
  return {
    ...(Object.fromEntries(colorNames.map((name) => [name, color(name)])) as Record<ColorName, string>),
    classes: colorNames.filter((name) => name.startsWith("class-")).map(color),
    font,
  };
}

export const defaultPalette = paletteOf((name) => colors[name][0], "sans-serif");

/** Reads the tokens in force on an element. */
export function readPalette(element: Element): Palette {
  const style = getComputedStyle(element);
  return paletteOf((name) => style.getPropertyValue(`--${name}`), style.fontFamily);
}

/** Whether a computed colour is nearer white than black. */
export function isLight(color: string): boolean {
  const [first = 0, second = 0, third = 0] = (color.match(/\b\d[\d.]*/g) ?? []).map(Number);
  if (color.startsWith("ok")) return first > 0.6;
  if (color.startsWith("l")) return first > 55;
  return 0.3 * first + 0.6 * second + 0.1 * third > (color.startsWith("rgb") ? 140 : 0.55);
}
