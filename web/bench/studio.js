// node studio.js MANIFEST: the studio in a real browser, on a copy of that painted world and on a 14 km one.
import path from "node:path";
import { openPage, scratch, startBrowser, startStudio } from "../tests/harness.js";
import {
    button,
    choose,
    drag,
    frames,
    moveTo,
    PATIENCE_MS,
    press,
    previewed,
    setBrush,
    startBlank,
    still,
} from "../tests/studio-user.js";

const VIEWPORT = { width: 1280, height: 800 };
const MOVES = 120;
const STROKES = 5;

const quantile = (values, share) => [...values].sort((a, b) => a - b)[Math.ceil(share * values.length) - 1];

/** Runs in the page, before its script. An event is charged with its listeners and with the frame that it causes. */
function instrument() {
    const clock = (window.clock = { events: [], wait: 0, firstFrame: 0, lifted: 0 });
    const listen = EventTarget.prototype.addEventListener;
    const charged = (work) => (argument) => {
        const start = performance.now();
        work(argument);
        const event = clock.events.at(-1);
        if (event) event.ms += performance.now() - start;
    };
    listen.call(window, "pointerup", () => (clock.lifted = performance.now()), true);
    for (const type of ["pointerdown", "pointermove", "pointerup"])
        listen.call(window, type, () => clock.events.push({ type, ms: 0 }), true);
    EventTarget.prototype.addEventListener = function (type, listener, options) {
        listen.call(this, type, type.startsWith("pointer") ? charged(listener) : listener, options);
    };
    const request = requestAnimationFrame.bind(window);
    window.requestAnimationFrame = (draw) =>
        request((now) => {
            charged(draw)(now);
            const canvas = document.querySelector("canvas");
            const opened = !clock.firstFrame && document.querySelector(".zoom")?.textContent;
            const eroded = clock.lifted && canvas?.ariaBusy === "false";
            if (!(opened && canvas.width > 300) && !eroded) return;
            // Reading a pixel back waits until the GPU has drawn.
            const gl = canvas.getContext("webgl2");
            gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
            clock.firstFrame ||= performance.now();
            if (eroded) clock.wait = performance.now() - clock.lifted;
            clock.lifted = 0;
        });
}

const refined = (page) => page.waitForSelector("[data-state=done]", { timeout: PATIENCE_MS });

async function timePreviews(page, title, names) {
    await previewed(page);
    await refined(page);
    const waits = [];
    for (let i = 0; i < STROKES; i++) {
        await choose(page, names[i % names.length]);
        await page.waitForTimeout(500); // A hand's pause, so that the stroke falls while the last is being refined.
        await moveTo(page, [20 + 10 * i, -60]);
        await page.mouse.down();
        await moveTo(page, [60 + 10 * i, -20]);
        await frames(page);
        await page.evaluate(() => Object.assign(window.clock, { lifted: 0, wait: 0 }));
        await page.mouse.up();
        const wait = await page.waitForFunction(() => window.clock.wait, null, { polling: 200 });
        waits.push(await wait.jsonValue());
    }
    console.log(
        `${title}: from brush-up to the eroded picture, ${quantile(waits, 0.5).toFixed(0)} ms; the worst of ${STROKES}, ${Math.max(...waits).toFixed(0)} ms`,
    );
}

/** Strokes in which the pointer moves about 12 screen pixels an event, with a frame after each. */
async function timeEvents(page, zoom, names) {
    const box = await page.locator("canvas").boundingBox();
    for (const [i, pixels] of [24, 400].entries()) {
        await choose(page, names[i]);
        await setBrush(page, pixels);
        const move = (step) =>
            page.mouse.move(
                box.x + box.width / 2 + 340 * Math.sin(step / 23),
                box.y + box.height / 2 + 170 * Math.sin(step / 17),
            );
        await move(0);
        await page.evaluate(() => (window.clock.events = []));
        await page.mouse.down();
        for (let step = 1; step <= MOVES; step++) await move(step);
        await page.mouse.up();
        const events = await page.evaluate(() => window.clock.events);
        const all = events.map(({ ms }) => ms);
        const up = events.findLast(({ type }) => type === "pointerup").ms;
        console.log(
            `  zoom ${zoom}, ${pixels} px: p50 ${quantile(all, 0.5).toFixed(1)} ms, p95 ${quantile(all, 0.95).toFixed(1)} ms; brush-up ${up.toFixed(1)} ms`,
        );
    }
}

async function visit(browser, args, body) {
    const studio = await startStudio(args);
    const { page, errors } = await openPage(browser, studio, "/", {
        viewport: VIEWPORT,
        reducedMotion: "reduce",
        before: (each) => each.addInitScript(instrument),
    });
    page.setDefaultTimeout(PATIENCE_MS);
    await body(page, studio);
    await page.context().close();
    await studio.stop();
    if (errors.length > 0) throw new Error(errors.join("\n"));
}

const landOf = async (studio) => {
    const { project } = await (await studio.fetch("/api/state")).json();
    return { project, names: project.classes.filter(({ kind }) => kind === "land").map(({ name }) => name) };
};

const manifest = path.resolve(process.argv[2]);
const browser = await startBrowser();

await visit(browser, [], async (page, studio) => {
    await startBlank(page, { km: 14, width: 1024, height: 1024 });
    await setBrush(page, 560);
    await drag(page, [-80, 60], [80, -60]);
    await setBrush(page, 100);
    await timePreviews(page, "14 km", (await landOf(studio)).names.slice(1, 3));
});

const copy = path.join(scratch(path.dirname(manifest)), path.basename(manifest));
const started = Date.now();
await visit(browser, [copy], async (page, studio) => {
    await page.waitForFunction(() => window.clock.firstFrame, null, { polling: 200 });
    const [origin, firstFrame] = await page.evaluate(() => [performance.timeOrigin, window.clock.firstFrame]);
    const { project, names } = await landOf(studio);
    const title = `${project.width} x ${project.height}`;
    console.log(
        `${title}: the painting is drawn ${((origin + firstFrame - started) / 1000).toFixed(2)} s after the command, ${(firstFrame / 1000).toFixed(2)} s of it in the page`,
    );
    await setBrush(page, 100);
    await timePreviews(page, title, names.slice(1, 3));

    console.log(`${title}: script time of a pointer event`);
    await refined(page);
    for (const keys of ["f", "1", "++++"]) {
        for (const key of keys) await press(page, key === "+" ? "Equal" : key);
        await still(page);
        await timeEvents(page, await page.locator(".zoom").textContent(), names);
        for (let stroke = 0; stroke < 2; stroke++) await button(page, "Undo").click();
    }
});
await browser.close();
