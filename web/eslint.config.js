import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
    js.configs.recommended,
    {
        files: ["src/**/*.ts"],
        extends: [typescript.configs.recommendedTypeChecked],
        languageOptions: { parserOptions: { projectService: true } },
    },
    // Tests run in Node, and hand functions to the page.
    { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
