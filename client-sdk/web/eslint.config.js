// For all the JavaScript in the tree. Paths are from its root, where `npm run lint` runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "max-len": ["error", 120] },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
