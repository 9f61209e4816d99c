import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { defineConfig, type Plugin } from "vite";
import { serveEmbeds } from "./scripts/serve-embeds.mjs";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));
const port = process.env.PORT;

/** The manual as it was last built. Its links are relative, so its address needs the last slash. */
const serveManual: Plugin = {
  name: "serve-manual",
  configureServer({ middlewares }) {
    middlewares.use(({ url }, response, next) =>
      url === "/docs" ? response.writeHead(302, { location: "docs/" }).end() : next(),
    );
    middlewares.use("/docs", sirv(path("site/docs"), { dev: true }));
  },
};

// scripts/build-web.mjs adds what building the site needs.
export default defineConfig({
  root: path("web"),
  base: "./",
  appType: "mpa",
  plugins: [serveEmbeds, serveManual],
  cacheDir: path(`node_modules/.vite/${port ?? "default"}`),
  // The pages run on the built library, exactly as its other users do.
  resolve: {
    alias: [
      { find: /^widemargin$/, replacement: path("dist/index.js") },
      { find: /^widemargin\/data$/, replacement: path("dist/data.js") },
    ],
  },
  // The scan for dependencies does not follow `new Worker`.
  optimizeDeps: { entries: ["**/*.html", "data/worker/main.ts"] },
  // So that a worker loads the reader of workbooks only when it meets one.
  worker: { format: "es" },
  server: {
    ...(port && { port: Number(port), strictPort: true }),
    // A reload in the middle of a browser test would fail it.
    hmr: !process.env.NO_RELOAD,
  },
});
