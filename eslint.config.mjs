import js from "@eslint/js";

export default [
  { ignores: ["*/", "!client/", "!bindings/", "!server/", "server/web/page/*", "!server/web/page/table.js"] },
  js.configs.recommended,
  // tsc knows which names exist.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
];
