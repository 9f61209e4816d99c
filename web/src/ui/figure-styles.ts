import { css, unsafeCSS } from "lit";
import { colorNames, darkTokens, lightTokens } from "../theme/theme.ts";

const shell = css`
  :host { display: flex; flex-direction: column; min-width: 0; }
  :host([hidden]) { display: none; }

  /* The figure lays itself out by its width, so has none to offer where the page asks: in a flex row or a table cell. */
  .strut { display: grid; grid-template-columns: minmax(240px, 900px); }

  /* Nothing is inherited from the surrounding page but custom properties, and whether it is hidden. */
  .figure {
    all: initial;
    visibility: inherit;
    pointer-events: inherit;
    ${lightTokens}
    direction: ltr;
    position: relative; display: flex; flex-direction: column; box-sizing: border-box; container-type: inline-size;
    height: 100%; min-height: 0;
    border: 1px solid var(--line); border-radius: var(--radius);
    background: var(--paper); color: var(--ink); font: 15px / 1.45 var(--font);
    -webkit-tap-highlight-color: transparent;
  }
  .figure.dark { ${darkTokens} }
  .figure > * { flex: none; --gutter: clamp(8px, 2cqi, 18px); }

  /* These only tell the figure that a colour has changed, by ending a transition. */
  .sensors, .sensors * { position: absolute; width: 0; height: 0; transition: color 1ms; }
  ${unsafeCSS(colorNames.map((name, index) => `.sensors :nth-child(${index + 1}) { color: var(--wm-${name}, gray); }`).join(""))}

  .heading { margin: 0; padding: 14px var(--gutter) 0; font: 600 19px / 1.25 var(--serif); overflow-wrap: anywhere; }

  .tabs {
    display: flex; flex-wrap: wrap; gap: 0 2px; padding-inline: calc(var(--gutter) - 8px);
    box-shadow: 0 -1px var(--line) inset;
  }
  .tabs button {
    flex: none; min-height: 42px; padding-inline: 10px; border: 0; border-radius: 0;
    background: none; color: var(--muted); outline-offset: -4px;
  }
  .tabs button:hover { color: var(--ink); }
  .tabs button[aria-selected="true"] { color: var(--ink); border-block: 2px solid; border-top-color: transparent; }

  .notices { display: flex; align-items: center; justify-content: space-between; gap: 12px; margin: 12px var(--gutter) 0; }
  .notices p { margin: 2px 0; }
  .notices button { flex: none; }

  /* In a height that the page gives, the plot shrinks and the explanation scrolls. */
  .body { flex: 1 1 auto; display: flex; flex-direction: column; gap: 14px 26px; min-height: 0; padding: 14px var(--gutter) 10px; }
  .canvas-column { display: flex; flex-direction: column; gap: 8px; min-width: 0; min-height: 0; }
  .canvas-column > * { flex: none; }
  .body, .side { outline-offset: -2px; }
  @container (width < 660px) {
    .body:not(.bare) { overflow: auto; }
    .body:not(.bare) > * { flex: none; }
  }
  @container (width >= 660px) {
    .body:not(.bare) { flex-direction: row; }
    .body:not(.bare) > .canvas-column { flex: 1; }
    .body:not(.bare) > .side { flex: 0 0 clamp(312px, 35cqi + 12px, 412px); min-width: 0; overflow: auto; }
    .body:not(.bare) > .side:not(.obstacle) { margin: -6px; padding: 6px; }
  }
  .caption { margin: 0; font: 18px / 1.4 var(--serif); }
  .formula { gap: 10px; padding: 12px 14px; border-radius: 8px; background: var(--surface); }
  .obstacle { height: fit-content; max-height: 100%; padding: 14px 16px; border-radius: 8px; background: var(--surface); }

  .footer {
    display: flex; flex-wrap: wrap; align-items: center; gap: 0 12px;
    padding: 4px calc(var(--gutter) - 8px); border-top: 1px solid var(--line);
  }
  .credit { flex: 1 1 auto; padding-inline: 8px; font-size: 12px; text-align: right; }
  .toggle::after {
    content: ""; width: 6px; height: 6px; margin-left: 2px; border: solid; border-width: 0 1.5px 1.5px 0;
    transform: translateY(-2px) rotate(45deg);
  }
  .toggle[aria-expanded="true"]::after { transform: translateY(2px) rotate(225deg); }
  .drawer { padding: 0 var(--gutter) var(--gutter); }
  .twin { max-height: 320px; overflow: auto; scroll-padding-top: 32px; white-space: nowrap; }
  .twin thead th { position: sticky; top: 0; z-index: 1; background: var(--paper); }
  .twin tbody th { padding: 0; }
  .twin button { min-height: 28px; font-size: 13px; outline-offset: -2px; }
  .twin td.text:last-child, .twin th.text:last-child { padding-left: 28px; }
`;

const controls = css`
  .controls { display: flex; flex-wrap: wrap; align-items: end; gap: 6px clamp(10px, 2.4cqi, 24px); padding: 10px var(--gutter) 0; }
  .controls > .toggle { margin-left: auto; }
  .controls.more { margin: 10px var(--gutter) 0; padding: 8px 12px 12px; border-radius: 8px; background: var(--surface); }
  .more > .row { flex-basis: 100%; margin-top: 4px; }
  .control { display: grid; align-items: center; gap: 3px 8px; }
  .control label { grid-column: 1 / -1; color: var(--muted); font-size: 12.5px; white-space: nowrap; }
  .control label b, .choice label { color: var(--ink); font-weight: 600; }
  .control label b { margin-right: 3px; }
  .choice { flex: 1 1 140px; max-width: 180px; grid-template-columns: minmax(0, 1fr); }
  .slider { flex: 1 1 160px; max-width: 290px; grid-template-columns: minmax(0, 1fr) 58px; }
  .slider input.value { width: 100%; padding-inline: 2px; text-align: center; font-variant-numeric: tabular-nums; }
  @container (max-width: 480px) {
    .choice, .slider { max-width: none; }
    .caption { font-size: 17px; }
    .tabs button { min-height: 36px; }
    .wordy { display: none; }
    #adds { text-transform: capitalize; }
  }

  .tools { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 10px; min-height: 24px; }
  :is(.experiments, .hints):not(:has(*)) { display: none; }
  .classes.note { gap: 4px 16px; margin-right: 10px; line-height: 16px; }
  .classes button { max-width: 100%; padding-inline: 9px; overflow-wrap: anywhere; }
  .classes button[aria-pressed="true"] { box-shadow: 0 0 0 1px var(--ink) inset; }
  /* Two hints stand side by side or one above the other, so that neither breaks. */
  .hints { display: flex; flex-wrap: wrap; flex: 1 1 80px; gap: 0 20px; line-height: 16px; }
  .hints:has(.click + .hint) { flex-basis: 13em; }
  .actions { display: flex; gap: 4px; margin-left: auto; }
  .zoom { display: flex; }
  @media (pointer: fine) { .zoom button { min-width: 28px; } }
  .zoom svg { width: 12px; fill: none; stroke: currentColor; stroke-width: 1.4; }
  .history { gap: 0; }
  @container (max-width: 480px) {
    .actions, .hints { display: contents; }
    .hints > * { flex: 1 1 80px; }
    .history, .zoom { margin-left: auto; }
    .classes + * .click { order: 1; flex-basis: 110px; }
    .hints .hint { order: 1; flex-basis: 50%; }
    .zoom { order: 1; }
  }
  .inspector {
    display: grid; gap: 6px; padding: 8px 10px; border: 1px solid var(--line); border-radius: 8px;
    background: var(--paper); box-shadow: 0 3px 14px #0003; font-size: 14px; overflow-wrap: anywhere;
    user-select: text; -webkit-user-select: text;
  }
  .inspector > :first-child { padding-right: 28px; }
  .inspector .close { position: absolute; top: 3px; right: 3px; min-width: 32px; min-height: 32px; font-size: 18px; }
  .inspector input[type="text"] { width: 62px; margin-inline: 2px; }
  .complaint { margin: 0; color: var(--danger); font-size: 13px; }
  .complaint:empty { position: absolute; }
  .editors:has(.complaint:not(:empty)) + .note { display: none; }
  /* The arrow keys need to see round their point. Tab still reaches what is folded away. */
  .plot:has(> canvas:focus-visible):not(:hover) .inspector > :not(:first-child) { position: absolute; width: 1px; height: 1px; overflow: hidden; opacity: 0; }
  .inspector i { font-family: var(--serif); font-size: 16px; }
`;

const plot = css`
  .plot { position: relative; flex: 0 1 auto; width: 100%; min-height: 120px; aspect-ratio: var(--wm-aspect, 4 / 3); user-select: none; -webkit-user-select: none; }
  .plot > canvas {
    position: absolute; inset: 0; width: 100%; height: 100%;
    /* A fraction of a pixel would stretch the picture, and blur it. */
    width: round(100%, 1px); height: round(100%, 1px);
    border-radius: 6px; box-shadow: 0 0 0 1px var(--line); touch-action: pan-y;
  }
  .tip, .badge {
    margin: 0; padding: 4px 9px; border-radius: 6px;
    background: var(--ink); color: var(--paper); font-size: 12.5px; pointer-events: none;
  }
  /* While the keyboard is on the plot, its keys take the place of the pointer's tools. */
  .keys {
    position: absolute; inset: calc(100% + 8px) 0 auto; display: none; flex-wrap: wrap; align-content: center; gap: 0 14px;
    min-height: 32px; margin: 0; color: var(--muted); font-size: 13px; line-height: 16px; pointer-events: none;
  }
  .plot:not(:has(+ .tools:hover)) > canvas:focus-visible + .keys { display: flex; }
  .plot:has(> canvas:focus-visible) + .tools:not(:hover) { opacity: 0; }
  kbd { color: var(--ink); font: inherit; font-weight: 700; }
  .tip, .inspector {
    position: absolute; left: var(--left); top: var(--top); z-index: 1; width: max-content; max-width: 100%;
    transform: translate(calc(-100% * var(--share)), calc(-100% - 22px));
  }
  :is(.tip, .inspector).below { transform: translate(calc(-100% * var(--share)), 22px); }
  .inspector { width: 300px; }
  .plot:not(:has(> canvas:focus-visible)) .inspector.docked { inset: calc(100% + 4px) 0 auto; width: auto; transform: none; scroll-margin: 4px; }
  .tip b { margin-right: 4px; }
  .badges { position: absolute; inset: 6px 34px auto; display: grid; justify-items: center; gap: 4px; pointer-events: none; }
  .badges button { min-height: 28px; font-size: 12.5px; pointer-events: auto; }
  /* A quick fit is over before this shows. */
  .busy { animation: wait 0.3s step-end; }
  @keyframes wait { from { visibility: hidden; } }
  @media (prefers-reduced-motion: reduce) { .busy { animation: wait 0.3s step-end !important; } }

  .plot > .handle {
    position: absolute; left: var(--left); top: var(--top); width: 36px; height: 36px; min-width: 0; min-height: 0; padding: 0;
    border: 0; border-radius: 50%; background: none; outline-offset: -3px;
    transform: translate(-50%, -50%); cursor: grab; touch-action: none;
  }
  .handle span {
    display: grid; place-items: center; width: 22px; height: 22px; border: 2px solid var(--paper); border-radius: 50%;
    background: var(--accent); color: var(--paper); box-shadow: 0 1px 4px #0006; font: italic 700 13px / 1 var(--serif);
  }
  .handle:is(:hover, [aria-pressed="true"]) span { box-shadow: 0 0 0 5px color-mix(in srgb, var(--accent) 30%, transparent); }
`;

export const figureStyles = [shell, controls, plot];
