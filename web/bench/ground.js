// node web/bench/ground.js WORLD: times the tiles of the ground round the start, level by level, as the page asks.
import { startStudio } from "../tests/harness.js";

const studio = await startStudio([process.argv[2]]);
const get = (route) => studio.fetch(`/view/api/${route}`);
const { start_m } = await (await get("facts")).json();
for (let level = 7; level >= 0; level--) {
    const [x, y] = start_m.map((at) => Math.floor(at / (128 << level)));
    const wanted = Array.from(
        { length: 25 },
        (_, k) => `x=${x + (k % 5) - 2}&y=${y + Math.floor(k / 5) - 2}`,
    );
    const began = performance.now();
    const asker = async () => {
        while (wanted.length > 0)
            await (await get(`ground/tile?level=${level}&${wanted.pop()}`)).arrayBuffer();
    };
    await Promise.all([asker(), asker(), asker(), asker()]);
    console.log(`level ${level}: 25 tiles in ${Math.round(performance.now() - began)} ms`);
}
await studio.stop();
