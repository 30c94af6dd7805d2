import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    files: ["pps_core/**/*.js"],
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Typed text must stay text: build elements instead.",
        })),
        ...["randomUUID", "subtle"].map((property) => ({
          object: "crypto",
          property,
          message: "Pages are served over plain HTTP, where this does not exist.",
        })),
      ],
    },
  },
];
