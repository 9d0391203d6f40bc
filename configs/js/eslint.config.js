// `make lint-js` runs this from the project's top folder. A file that begins with @ts-nocheck is left out here too.

import { readFileSync, readdirSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const PAGE = "pipeline/service/page/static";
const unchecked = readdirSync(PAGE, { recursive: true })
  .map((file) => `${PAGE}/${file}`)
  .filter((file) => file.endsWith(".js") && readFileSync(file, "utf8").startsWith("// @ts-nocheck"));

export default [
  { ignores: [...unchecked, "docs/examples/play.mjs", "pipeline/report/templates/player.js"] },
  js.configs.recommended,
  { files: [`${PAGE}/**`], languageOptions: { globals: globals.browser } },
  { ignores: [`${PAGE}/**`], languageOptions: { globals: globals.node } },
];
