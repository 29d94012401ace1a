// How soon the 3D view has the default world, and what a frame costs it. Chromium draws in software here.
import { openPage, startBrowser, startStudio } from "../tests/harness.js";
import { worldNamed } from "../tests/view/worlds.js";

const SIZE = "640x360";

/** Runs in the page. Times are from the start of navigation. */
async function timeArrival() {
    const view = await window.thalweg;
    const opened_ms = performance.now();
    let complete_ms = 0;
    const { draw } = view;
    view.draw = () => (complete_ms = performance.now());
    await view.capture(() => undefined);
    view.draw = draw;
    return { opened_ms, complete_ms };
}

/** Runs in the page. The first frames compile the shaders. */
async function timeFrames(query) {
    const view = await window.thalweg;
    const gl = view.stage.renderer.getContext();
    const finish = () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    await view.goTo(new URLSearchParams(query));
    await view.capture(finish);
    const times = Array.from({ length: 4 }, () => {
        const start = performance.now();
        view.frame();
        finish();
        return performance.now() - start;
    });
    return { frame_ms: times.slice(1).sort((a, b) => a - b)[1], ...view.drawn };
}

const world = worldNamed("default");
const browser = await startBrowser();
const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;
for (const quality of ["medium", "low"]) {
    const studio = await startStudio([world]);
    const { page } = await openPage(
        browser,
        studio,
        `/view?hour=10&wait&bare&size=${SIZE}&quality=${quality}`,
    );
    const { opened_ms, complete_ms } = await page.evaluate(timeArrival);
    console.log(
        `${quality}: ready to draw after ${seconds(opened_ms)}, with every tile after ${seconds(complete_ms)}`,
    );
    for (const mode of ["orbit", "walk"]) {
        const { frame_ms, triangles, calls } = await page.evaluate(
            timeFrames,
            `hour=10&mode=${mode}&size=${SIZE}`,
        );
        console.log(
            `  ${mode}: ${triangles} triangles, ${calls} calls, ${seconds(frame_ms)} a frame at ${SIZE} in software`,
        );
    }
    await page.context().close();
    await studio.stop();
}
await browser.close();
