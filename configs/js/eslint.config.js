// `make lint-js` runs this from the project's top folder. A file that begins with @ts-nocheck is left out here too.

import { readFileSync, readdirSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const PAGE = "pipeline/service/page/static";
const REPORT = "pipeline/report/templates";
const unchecked = readdirSync(PAGE, { recursive: true })
  .map((file) => `${PAGE}/${file}`)
  .filter((file) => file.endsWith(".js") && readFileSync(file, "utf8").startsWith("// @ts-nocheck"));

export default [
  { ignores: [...unchecked, "docs/examples/play.mjs", `${REPORT}/player.js`] },
  js.configs.recommended,
  { files: [`${PAGE}/**/*.js`], languageOptions: { globals: globals.browser } },
  {
    // These are plain scripts that share one page, and its templates call their functions.
    files: [`${REPORT}/*.js`],
    languageOptions: { sourceType: "script", globals: { ...globals.browser, showScene: "readonly" } },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
  { ignores: [`${PAGE}/**`, `${REPORT}/**`], languageOptions: { globals: globals.node } },
];
