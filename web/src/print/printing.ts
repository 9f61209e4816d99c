import { css, type ReactiveController, unsafeCSS } from "lit";

/**
 * A page is not told the width of its paper. So the plot is drawn at each of these widths, and the printed layout
 * takes the widest that fits. It is then enlarged by at most a third, and its text keeps about its size.
 */
const WIDTHS = [180, 240, 310, 400, 520, 680];

export const printStyles = css`
  .on-paper, .on-paper > * { position: absolute; inset: 0; display: none; width: 100%; height: 100%; }
  @media print {
    .figure { break-inside: avoid; -webkit-print-color-adjust: exact; print-color-adjust: exact; }
    .on-paper { display: block; container-type: inline-size; }
    .plot:has(> .on-paper) > :not(.on-paper), .actions, .hints { display: none !important; }
    .figure .scroller, .twin { max-height: none; }
    ${unsafeCSS(
      WIDTHS.map(
        (width, k) =>
          `@container (${k && width}px <= width < ${WIDTHS[k + 1] ?? 1e6}px) { .on-paper > :nth-child(${k + 1}) { display: block } }`,
      ).join(""),
    )}
  }
`;

/** While the page is printed, vectors stand in for the plot's canvas and its handles. */
export class Printing implements ReactiveController {
  readonly #paper = Object.assign(document.createElement("div"), { className: "on-paper" });

  constructor(
    readonly canvas: () => HTMLCanvasElement | null,
    readonly draw: (width: number) => SVGElement,
  ) {}

  hostConnected(): void {
    for (const type of ["beforeprint", "afterprint"]) addEventListener(type, this);
  }

  hostDisconnected(): void {
    for (const type of ["beforeprint", "afterprint"]) removeEventListener(type, this);
  }

  handleEvent({ type }: Event): void {
    const printing = type === "beforeprint";
    this.#paper.replaceChildren(...(printing ? WIDTHS.map(this.draw) : []));
    if (printing) this.canvas()?.before(this.#paper);
    else this.#paper.remove();
  }
}
