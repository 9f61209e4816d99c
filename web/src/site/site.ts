import { css, html, nothing, render } from "lit";
import { baseStyles } from "../theme/base-styles.ts";
import { darkTokens, lightTokens } from "../theme/theme.ts";

export const pages = {
  playground: { title: "Playground", path: "" },
  lesson: { title: "Lesson", path: "lesson/" },
  data: { title: "Your data", path: "data/" },
  marking: { title: "Marking", path: "marking/" },
  manual: { title: "Manual", path: "docs/" },
};

const tokens = css`
  :root { ${lightTokens} }
  @media (prefers-color-scheme: dark) { :root { ${darkTokens} } }
`;
/** In a layer, so that a page's own rules come first. */
const shared = css`@layer { ${baseStyles} }`;

const logo = html`<svg viewBox="0 0 24 24" width="22" height="22" aria-hidden="true">
  <path d="M2 14 14 2M10 22 22 10" stroke="var(--edge)" stroke-dasharray="2.5 2" />
  <path d="M3 21 21 3" stroke="var(--ink)" stroke-width="2" stroke-linecap="round" />
  <circle cx="6" cy="6" r="3" fill="var(--class-1)" />
  <path d="m18.5 15 3.5 6h-7z" fill="var(--class-0)" />
</svg>`;

/** Gives a page the theme, and fills its `<header class="site-header">`. */
export function mountSite(current: keyof typeof pages): void {
  document.adoptedStyleSheets = [tokens, shared].flatMap((styles) => styles.styleSheet ?? []);
  const root = current === "playground" ? "./" : "../";
  // A single saved file has no other pages beside it.
  const alone = location.protocol === "file:" || document.documentElement.hasAttribute("data-standalone");
  const links = Object.entries(pages).map(
    ([name, { title, path }]) =>
      html`<a href=${root + path} aria-current=${name === current ? "page" : nothing}>${title}</a>`,
  );
  const header = document.querySelector<HTMLElement>(".site-header");
  if (!header) return;
  render(
    html`<a class="site-name" href=${alone ? nothing : root}>${logo}widemargin</a>
      ${alone ? nothing : html`<nav aria-label="Site">${links}</nav>`}`,
    header,
  );
}
