// Builds the core natively, under the sanitizers, and runs its tests. Arguments go to Catch2.
import { join } from "node:path";
import { build } from "./cmake.mjs";
import { run } from "./shell.mjs";

run(join(build("sanitized", "all"), "tests/core/core_tests"), process.argv.slice(2));
