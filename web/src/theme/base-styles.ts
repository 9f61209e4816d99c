import { css } from "lit";

const thumb = css`
  appearance: none; box-sizing: border-box; width: 20px; height: 20px;
  border: 2px solid var(--paper); border-radius: 50%; background: var(--accent);
`;

/** Buttons, fields, tables and formulas, shared by the figure and the pages. */
export const baseStyles = css`
  *, *::before, *::after { box-sizing: border-box; }
  [hidden] { display: none !important; }
  :focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }

  button, select, input, textarea, ::file-selector-button { font: inherit; color: inherit; accent-color: var(--accent); }
  button, .button, ::file-selector-button {
    display: inline-flex; align-items: center; justify-content: center; gap: 6px;
    min-width: 32px; min-height: 32px; padding: 3px 11px;
    border: 1px solid var(--line); border-radius: 7px;
    background: var(--paper); color: var(--ink); font-size: 14px; line-height: 1.25; text-decoration: none;
    cursor: pointer; touch-action: manipulation;
  }
  button:hover, .button:hover { border-color: var(--edge); }
  button[aria-pressed="true"] { border-color: var(--ink); background: var(--surface); }
  button:is(:disabled, [aria-disabled="true"]) { opacity: 0.45; cursor: default; pointer-events: none; }
  :is(button, .button).primary { border-color: var(--ink); background: var(--ink); color: var(--paper); }
  :is(button, .button).quiet { border-color: transparent; background: none; color: var(--muted); padding-inline: 8px; }
  :is(button, .button).quiet:is(:hover, [aria-expanded="true"]) { background: var(--surface); color: var(--ink); }

  select, textarea, input:is([type="text"], [type="number"], :not([type])) {
    min-height: 32px; max-width: 100%; padding: 3px 8px;
    border: 1px solid var(--edge); border-radius: 7px; background: var(--paper); font-size: 14px;
  }
  input[aria-invalid="true"] { border-color: var(--danger); }
  select:not([multiple], [size]) {
    appearance: none; padding-right: 26px; text-overflow: ellipsis; cursor: pointer;
    background:
      linear-gradient(45deg, transparent 50%, var(--muted) 0) right 14px center / 4.5px 4.5px no-repeat,
      linear-gradient(135deg, var(--muted) 50%, transparent 0) right 10px center / 4.5px 4.5px no-repeat,
      var(--paper);
  }
  input[type="range"] {
    appearance: none; width: 100%; min-width: 0; height: 32px; margin: 0; border-radius: 4px; cursor: pointer;
    background: linear-gradient(var(--edge) 0 0) center / 100% 2px no-repeat;
  }
  input::-webkit-slider-thumb { ${thumb} }
  input::-moz-range-thumb { ${thumb} }
  summary { min-height: 24px; color: var(--muted); cursor: pointer; }

  table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
  th, td { padding: 4px 8px; border-bottom: 1px solid var(--line); text-align: right; }
  th { color: var(--muted); font-weight: 500; }
  :is(th, td):is(:first-child, .text) { text-align: left; }
  tr.lit { background: color-mix(in srgb, var(--accent) 12%, transparent); }

  math { font-family: "STIX Two Math", "Cambria Math", "Latin Modern Math", math; font-size: 1.06em; }
  /* The text face, so that formulas look the same where there is no mathematics font. */
  mi, mn, mtext { font-family: var(--serif); }
  mi { padding-right: 0.07em; font-style: italic; }
  mi.vector { padding: 0; font-style: normal; font-weight: 700; }
  mi.tall { padding-inline: 0.1em 0.16em; }
  mfrac > * { padding: 0.06em 0.12em; }
  /* The word joiner keeps a full stop on the line of its formula. */
  .inline-math { white-space: nowrap; }
  .inline-math::after { content: "\\2060" / ""; }
  .equation { display: flex; flex-wrap: wrap; align-items: baseline; gap: 8px 0; min-height: 1.2em; font-variant-numeric: tabular-nums; }

  .row { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
  .stack { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 12px; }
  .scroller { position: relative; overflow: auto; }
  .note { margin: 0; color: var(--muted); font-size: 13px; }
  .notice {
    padding: 10px 12px; border-left: 3px solid var(--danger); border-radius: 4px;
    background: color-mix(in srgb, var(--danger) 8%, var(--paper)); font-size: 14px; overflow-wrap: anywhere;
  }
  .marker { width: 14px; height: 14px; flex: none; vertical-align: -2px; }
  .visually-hidden {
    position: absolute; width: 1px; height: 1px; margin: -1px; overflow: hidden;
    clip-path: inset(50%); white-space: nowrap;
  }

  @media (pointer: coarse) {
    button, .button { min-width: 40px; min-height: 40px; }
    /* Below 16px, iOS zooms in on a field when it takes focus. */
    select, textarea, input:is([type="text"], [type="number"], :not([type])) { font-size: 16px; }
  }
  @media (forced-colors: active) {
    select:not([multiple], [size]), input[type="range"] { appearance: auto; }
    button[aria-pressed="true"] { border-color: Highlight; border-width: 3px; }
  }
  @media (prefers-reduced-motion: reduce) {
    *, *::before, *::after { animation: none !important; scroll-behavior: auto !important; }
  }
`;
