import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", ".tools/", "dist/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.webextensions } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
];
