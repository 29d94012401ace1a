// What trails, paths and textures add to the ground's shading, as processor time in Chromium's software renderer.
import { findPlace, survey } from "../tests/view/ground_tools.js";
import { giveSet, hummocks, settle } from "../tests/view/marks_tools.js";
import { worldNamed } from "../tests/view/worlds.js";
import { openView } from "../tests/view_harness.js";

const DRAWS = 3;

const view = await openView(worldNamed("default"));
const session = await view.browser.newBrowserCDPSession();
async function spent_s() {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return processInfo.find(({ type }) => type === "GPU").cpuTime;
}

const { x, y } = await findPlace(view, "meadow");
const line = `${x},${y - 9},${x},${y + 9}`;
await giveSet(view, "layer=grass", await hummocks(view));
let plain_s;
for (const [name, query] of [
    ["plain", "textures=0"],
    ["textures", "textures=1"],
    ["a path", `textures=0&path=${line}&path_width=2`],
    ["tracks", `textures=0&tracks=${line}`],
]) {
    await settle(view, `preset=Clear&hour=17&camera=${x},${y},2,0,-90&${query}`);
    // The first compiles the shader.
    await survey(view, { x, y }, 4);
    const start_s = await spent_s();
    for (let k = 0; k < DRAWS; k++) await survey(view, { x, y }, 4);
    const each_s = ((await spent_s()) - start_s) / DRAWS;
    plain_s ??= each_s;
    console.log(`${name}: ${each_s.toFixed(2)} s for 256² pixels, ${(each_s / plain_s).toFixed(2)} of plain`);
}
await view.close();
