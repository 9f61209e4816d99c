// The manual: the Markdown of docs/, as a part of the site.
import { readFileSync } from "node:fs";
import { slug } from "github-slugger";
import { defineConfig } from "vitepress";
import { pages } from "../../web/src/site/site.ts";
import { darkTokens, lightTokens } from "../../web/src/theme/theme.ts";
import { checkLinks } from "./links.mjs";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const [, icon] = read("../../web/index.html").match(/rel="icon" href="(.+?)"/);

/** Each heading of the front page, with the links that begin its list's items. */
const sidebar = read("../index.md")
  .split(/^## /m)
  .slice(1)
  .map((section) => ({
    text: section.split("\n")[0],
    items: [...section.matchAll(/^- \[(.+?)\]\((.+?)\)/gm)].map(([, text, page]) => ({
      text,
      link: `/${page}`,
    })),
  }));

const nav = Object.values(pages).map(({ title, path }) =>
  path === "docs/"
    ? { text: title, link: "/", activeMatch: "." }
    : { text: title, link: `/../${path}`, target: "_self" },
);

/** Under a block marked "html live", its figures also run. */
function codeBlocks({ renderer: { rules }, utils }) {
  const { fence } = rules;
  // An indented block would not scroll.
  rules.code_block = fence;
  rules.fence = (tokens, at, ...rest) => {
    const { info, content } = tokens[at];
    const tags = /^html live\b/.test(info) && content.match(/<wide-margin\b.*?<\/wide-margin>/gs).join("");
    // As plain HTML, since Vue would set properties in place of the attributes.
    const figures = tags ? `<div class="live" v-html="${utils.escapeHtml(JSON.stringify(tags))}"></div>` : "";
    return fence(tokens, at, ...rest) + figures;
  };
}

const firstPageOf = new Map();

/** The reference repeats a member under each type that has it, and a search should find it once. */
function renderForSearch(text, env, markdown) {
  const sections = text.split(/^(?=##)/m).filter((section) => {
    const key = section.replace(/\]\(.*?\)/g, "").trim();
    if (!firstPageOf.has(key)) firstPageOf.set(key, env.path);
    return !section.startsWith("###") || firstPageOf.get(key) === env.path;
  });
  return markdown.renderAsync(sections.join(""), env);
}

/** VitePress calls its search dialog a button and puts links inside options, which misleads screen readers. */
const searchRoles = {
  name: "search-roles",
  enforce: "pre",
  transform: (code, id) =>
    id.endsWith("VPLocalSearchBox.vue")
      ? code
          .replace(/role="button".*?aria-haspopup="listbox"/s, 'role="dialog" aria-modal="true"')
          .replace(/(:id="'localsearch-item-.*?role="option")\s*>\s*<a/s, 'role="none"><a $1')
          .replaceAll("<kbd :aria-label", '<kbd role="img" :aria-label')
      : undefined,
};

export default defineConfig({
  title: "widemargin",
  description: "The manual of widemargin: support vector machines for the web.",
  lang: "en",
  base: "./",
  outDir: "../site/docs",
  cacheDir: "../node_modules/.vite/manual",
  appearance: "force-auto",
  head: [
    ["link", { rel: "icon", href: icon }],
    ["style", {}, `:root { ${lightTokens} } :root.dark { ${darkTokens} }`],
  ],
  // A page reads as it does on GitHub, and has the same anchors.
  markdown: {
    anchor: { slugify: slug },
    attrs: false,
    theme: { light: "github-light-high-contrast", dark: "github-dark-high-contrast" },
    config: codeBlocks,
  },
  transformPageData({ relativePath, frontmatter }) {
    // A guide is short, and its programs and figures need the width.
    if (relativePath.startsWith("guides/")) frontmatter.aside = false;
    if (/^reference\/.+\//.test(relativePath)) Object.assign(frontmatter, { pageClass: "api", next: false });
  },
  themeConfig: {
    logo: { src: icon, alt: "" },
    nav,
    sidebar,
    outline: [2, 3],
    search: {
      provider: "local",
      options: {
        detailedView: true,
        _render: renderForSearch,
        miniSearch: {
          searchOptions: {
            boostDocument: (id) => (id.includes("/guides/") ? 2 : id.includes("/reference/") ? 0.5 : 1),
          },
        },
      },
    },
  },
  vite: { plugins: [searchRoles], build: { chunkSizeWarningLimit: 1000 } },
  // VitePress's own check passes over anchors and files, and knows none of the site's other pages.
  ignoreDeadLinks: true,
  buildEnd: ({ outDir }) => checkLinks(outDir),
});
