import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const built = (name: string) => fileURLToPath(new URL(`./dist/${name}.js`, import.meta.url));

/** What `npm run test:quick` leaves out: all that needs the native build or conda, and the slowest files. */
const SLOW = [
  "tests/{core,interop}/**",
  "tests/library/{control,properties,resources,support-budget,workers}.test.ts",
  "tests/your-data/{recipe,snippets,workbook}.test.ts",
  "**/fuzz.test.ts",
];

export default defineConfig(({ mode }) => ({
  // Tests of the public interface run what users install. Build it first: node scripts/build-library.mjs
  resolve: {
    alias: [
      { find: /^widemargin$/, replacement: built("index") },
      { find: /^widemargin\/predict$/, replacement: built("predict") },
      { find: /^widemargin\/data$/, replacement: built("data") },
    ],
  },
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: mode === "quick" ? SLOW : [],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    server: { deps: { external: [/\/dist\//] } },
  },
}));
