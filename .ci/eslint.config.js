// The web page's scripts are joined into one, so each names what it takes from the others and gives them.
const browser = [
  "document", "navigator", "localStorage", "setTimeout", "clearTimeout", "DOMRect", "Path2D", "ResizeObserver",
];
const rules = [
  "curly", "eqeqeq", "no-const-assign", "no-dupe-keys", "no-eval", "no-implied-eval", "no-new-func", "no-redeclare",
  "no-self-assign", "no-shadow", "no-undef", "no-unreachable", "no-unused-vars", "no-var", "prefer-const",
];
// Users' text must stay text.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write"];

module.exports = [
  {
    files: ["resources/web/*.js"],
    languageOptions: {
      ecmaVersion: 2020,
      sourceType: "script",
      globals: Object.fromEntries(browser.map((name) => [name, "readonly"])),
    },
    rules: {
      ...Object.fromEntries(rules.map((name) => [name, "error"])),
      "max-len": ["error", 120],
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))],
    },
  },
];
