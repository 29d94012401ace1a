// Runs the real program and a headless Chromium for a test.
//   THALWEG=PATH         the program, if not build/release/thalweg
//   THALWEG_FRESH_WEB=1  answers the pages from web/src as it is now, and not from the program
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { bundle } from "../build.js";

export const root = path.resolve(path.dirname(fileURLToPath(import.meta.url)), "../..");
export const program = path.resolve(process.env.THALWEG ?? path.join(root, "build/release/thalweg"));

const leftovers = [];
process.on("exit", () => leftovers.reverse().forEach((clear) => clear()));

/** A folder that goes when the process ends. It starts empty, or as a writable copy of the files in `from`. */
export function scratch(from) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "thalweg-web-"));
    leftovers.push(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
    for (const entry of from ? fs.readdirSync(from, { withFileTypes: true }) : []) {
        if (entry.isFile())
            fs.writeFileSync(path.join(folder, entry.name), fs.readFileSync(path.join(from, entry.name)));
    }
    return folder;
}

/**
 * Starts `thalweg studio ARGS...` on a free port. Gives its `origin`, `url(path)` with the token, `fetch(path,
 * init)` with the cookie, and `stop(signal)`, which resolves to the exit code.
 */
export async function startStudio(args = [], { cwd = scratch() } = {}) {
    const port = args.includes("--port") ? [] : ["--port", "0"];
    const child = spawn(program, ["studio", ...args, ...port, "--no-open"], {
        cwd,
        stdio: ["ignore", "pipe", "pipe"],
    });
    leftovers.push(() => child.kill("SIGKILL"));
    let said = "";
    child.stderr.on("data", (text) => (said += text));
    const ended = once(child, "close");
    const [line] = await Promise.race([once(readline.createInterface(child.stdout), "line"), ended]);
    if (typeof line !== "string") throw new Error(`thalweg studio ended with ${line}: ${said}`);

    const address = new URL(line);
    const token = address.searchParams.get("token");
    return {
        cwd,
        pid: child.pid,
        origin: address.origin,
        url(target = address.pathname) {
            const url = new URL(target, address);
            url.searchParams.set("token", token);
            return url.href;
        },
        fetch: (target, init = {}) =>
            fetch(new URL(target, address), {
                ...init,
                headers: { Cookie: `thalweg${address.port}=${token}`, ...init.headers },
            }),
        async stop(signal = "SIGINT") {
            child.kill(signal);
            return (await ended)[0];
        },
    };
}

/** Chromium from PATH, with WebGL2 in software. Close it with `close()`. */
export function startBrowser() {
    const executablePath = process.env.PATH.split(path.delimiter)
        .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
        .find((file) => fs.existsSync(file));
    if (!executablePath)
        throw new Error("There is no chromium on PATH. Install it: apt-get install chromium");
    const args = [
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
        "--ignore-gpu-blocklist",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--no-first-run",
    ];
    return chromium.launch({ executablePath, args });
}

async function answerFreshly(context, studio, name) {
    const files = await bundle(name, { minify: false });
    const policy = (await studio.fetch("/favicon.ico")).headers.get("Content-Security-Policy");
    const routes = [
        [name === "view" ? "/view" : "/", "html", "text/html"],
        [`/${name}.js`, "js", "text/javascript"],
        [`/${name}.css`, "css", "text/css"],
    ];
    for (const [pathname, suffix, type] of routes) {
        const headers = { "Content-Type": `${type}; charset=utf-8`, "Content-Security-Policy": policy };
        await context.route(
            (url) => url.pathname === pathname,
            (route) => route.fulfill({ body: files[`${name}.${suffix}`], headers }),
        );
    }
}

/**
 * Opens "/" or "/view?..." in a new context, with Playwright's `options` for it. `before(page)` runs ahead of the
 * page's own script. `errors` gathers console errors, exceptions and requests to any other address.
 */
export async function openPage(browser, studio, target = "/", { before, ...options } = {}) {
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
    if (process.env.THALWEG_FRESH_WEB) {
        await answerFreshly(context, studio, target.startsWith("/view") ? "view" : "studio");
        await context.request.get(studio.url(), { maxRedirects: 0 }); // For the cookie.
    }
    const page = await context.newPage();
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack ?? String(error)));
    page.on("request", (request) => {
        const url = request.url();
        if (/^(http|ws)/.test(url) && !url.startsWith(`${studio.origin}/`))
            errors.push(`It asked for ${url}`);
    });
    await before?.(page);
    await page.goto(process.env.THALWEG_FRESH_WEB ? studio.origin + target : studio.url(target));
    return { page, errors };
}
