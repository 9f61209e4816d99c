// Runs clang-format, clang-tidy and Biome on all code, and tsc and dependency-cruiser on the source. `--fix` formats first.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { configure } from "./cmake.mjs";
import { lacks } from "./optional.mjs";
import { root, run } from "./shell.mjs";
import { ensureCpp, ensurePrograms } from "./toolchain.mjs";

const fix = process.argv.includes("--fix");
const { env } = ensureCpp();
const filesIn = (...folders) =>
  folders
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
    )
    .filter((path) => /\.(cpp|h)$/.test(path));

run(
  "clang-format",
  [...(fix ? ["-i"] : ["--dry-run", "--Werror"]), ...filesIn("core", "wasm", "tests/core")],
  { env },
);
run("npx", ["biome", ...(fix ? ["check", "--write"] : ["ci"]), "--error-on-warnings"]);
run("npx", ["tsc"]);
run("npx", ["depcruise", "wasm/src", "web"]);
const python = ensurePrograms("interop");
if (!lacks(python, "conda, which installs mypy,"))
  run(join(python, "mypy"), ["--strict", "--cache-dir=build/mypy", "python"]);

const tidy = (variant, pattern, flags = []) =>
  run(
    "run-clang-tidy",
    ["-quiet", "-p", configure(variant), ...flags.map((flag) => `-extra-arg=${flag}`), pattern],
    { env },
  );
tidy("sanitized", ".");
// The bindings compile only against Emscripten's headers.
const emscriptenFlags = execFileSync("em++", ["--cflags"], { env, encoding: "utf8" }).trim().split(/\s+/);
tidy("wasm", "wasm/[^/]*\\.cpp$", [...emscriptenFlags, "-Wno-unused-command-line-argument"]);
