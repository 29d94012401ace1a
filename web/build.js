// node build.js OUT [PACKAGES]: bundles the two pages into OUT, with the node_modules in the folder PACKAGES.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

const web = path.dirname(fileURLToPath(import.meta.url));

/** The files of the page "studio" or "view", by name. Its main.ts imports its styles. */
export async function bundle(page, { packages = web, minify = true } = {}) {
    const folder = path.join(web, "src", page);
    const files = { [`${page}.html`]: "", [`${page}.js`]: "", [`${page}.css`]: "" };
    if (!["index.html", "main.ts"].every((name) => fs.existsSync(path.join(folder, name)))) return files;

    const esbuild = createRequire(path.join(packages, "package.json"))("esbuild");
    const { outputFiles } = await esbuild.build({
        entryPoints: { [page]: path.join(folder, "main.ts") },
        absWorkingDir: web,
        nodePaths: [path.join(packages, "node_modules")],
        bundle: true,
        format: "esm",
        target: "es2022",
        loader: { ".glsl": "text", ".svg": "dataurl", ".webp": "dataurl" },
        minify,
        outdir: "pages",
        write: false,
    });
    files[`${page}.html`] = fs.readFileSync(path.join(folder, "index.html"), "utf8");
    for (const file of outputFiles) files[path.basename(file.path)] = file.text;
    return files;
}

if (fs.realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
    const [out, packages = web] = process.argv.slice(2).map((folder) => path.resolve(folder));
    fs.mkdirSync(out, { recursive: true });
    for (const page of ["studio", "view"]) {
        const files = await bundle(page, { packages });
        for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(out, name), text);
    }
}
