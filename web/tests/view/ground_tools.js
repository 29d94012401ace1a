// For the ground's checks: finds places by what lies there, and reads what the ground's shaders give.
import assert from "node:assert/strict";

const PLACES = {
    meadow: (land) => land.turf - land.canopy - 4 * land.slope - Math.abs(land.dryness - 0.25),
    cliff: (land) => land.rock - land.snow + Math.min(land.south, 1.3) - Number(land.hardness > 0.64),
    scree: (land) => land.scree - land.snow + 0.5 * Math.min(land.south, 0.6),
    sand: (land) => land.sand - 2 * land.slope + Math.min(land.height, 10) / 20,
};

/** `{x, y, uphill}` of a meadow, of a bedded cliff or scree that face south, or of sand. */
export async function findPlace({ studio, ask }, kind) {
    const score = PLACES[kind];
    const world = await ask("facts");
    const tiles = (studio.groundTiles ??= new Map());
    const search = async (level, x, y, margin) => {
        const query = `level=${level}&x=${x}&y=${y}`;
        if (!tiles.has(query))
            tiles.set(query, await (await studio.fetch(`/view/api/ground/tile?${query}`)).arrayBuffer());
        const heights = new Float32Array(tiles.get(query), 4 * 193, 2 * 128 * 128);
        const planes = new Uint8Array(tiles.get(query), 4 * 193 + heights.byteLength);
        const cell = 2 ** level;
        const rise = (at, way) => (heights[2 * (at + way)] - heights[2 * (at - way)]) / (2 * cell);
        const scores = Float32Array.from({ length: 128 * 128 }, (_, at) => {
            const plane = (k) => [0, 1, 2, 3].map((c) => planes[4 * (k * 128 * 128 + at) + c] / 255);
            const [[rock, scree, sand, snow], [soil, dryness, , canopy]] = [plane(1), plane(2)];
            const turf = 1 - rock - scree - sand - snow - soil;
            const slope = Math.hypot(rise(at, 1), rise(at, 128));
            const [south, hardness] = [-rise(at, 128), plane(3)[3]];
            const land = { rock, scree, sand, snow, turf, dryness, canopy, slope, south, hardness };
            return plane(0)[3] > 0 ? -9 : score({ ...land, height: heights[2 * at] });
        });
        let best = { sum: -Infinity };
        for (let j = margin + 1; j < 127 - margin; j++) {
            for (let i = margin + 1; i < 127 - margin; i++) {
                const [east, south] = [(128 * x + i) * cell, (128 * y + j) * cell];
                if (east > world.width_m - 500 || south > world.height_m - 500) continue;
                let sum = 0;
                for (let k = 0; k < 9; k++)
                    sum += scores[128 * (j + margin * (Math.floor(k / 3) - 1)) + i + margin * ((k % 3) - 1)];
                const uphill = (Math.atan2(rise(128 * j + i, 1), -rise(128 * j + i, 128)) * 180) / Math.PI;
                if (sum > best.sum) best = { sum, x: east, y: south, uphill: Math.round(uphill) };
            }
        }
        return best;
    };
    const level = Math.ceil(Math.log2(Math.max(world.width_m, world.height_m) / 512));
    let best = { sum: -Infinity };
    for (let k = 0; k < 16; k++) {
        const found = await search(level, k % 4, k >> 2, 1);
        if (found.sum > best.sum) best = found;
    }
    return search(1, best.x >> 8, best.y >> 8, 5);
}

/** Leaves out all that is not the ground. */
export const BARE = "date=2026-06-21&clouds=0&water=0&plants=0&rocks=0&particles=0&size=240x135";

/** Runs in the page. Gives `window.bench`, which draws nothing but the ground. */
async function openBench() {
    const view = await window.thalweg;
    const ground = view.parts.find((part) => part.survey);
    const { stage } = view;
    const { survey, material } = ground;
    const variants = new Map();
    const read = () => {
        const gl = stage.renderer.getContext();
        const values = new Float32Array(4 * 256 * 256);
        stage.renderer.setRenderTarget(survey.target);
        gl.readPixels(0, 0, 256, 256, gl.RGBA, gl.FLOAT, values);
        return values;
    };
    /** The ground's material with another `main`. */
    const variant = (main) => {
        const head = material.fragmentShader.slice(0, material.fragmentShader.lastIndexOf("void main()"));
        const fragmentShader = `${head}
            uniform vec3 middle;
            void main() {
                vec2 uv = gl_FragCoord.xy / 256.0;
                vec4 result = vec4(1.0);
                ${main}
                gl_FragColor = result;
            }`;
        const uniforms = { ...material.uniforms, middle: { value: stage.focus.clone() } };
        const { vertexShader } = material;
        if (!variants.has(main))
            variants.set(main, new material.constructor({ uniforms, vertexShader, fragmentShader }));
        return variants.get(main);
    };
    window.bench ??= {
        view,
        ground,
        async settle() {
            const { changes } = stage.state;
            stage.capturing = true;
            for (let readyFor = 0; readyFor < 2;) {
                if (readyFor === 0) await new Promise((go) => setTimeout(go, 100));
                view.update(stage.state.seconds);
                readyFor = view.link.changes >= changes && ground.ready() ? readyFor + 1 : 0;
            }
            stage.capturing = false;
        },
        fromAbove({ x, y, side, main }) {
            const middle = stage.local([x, y, 0]);
            middle.y = Math.round(stage.heightAt(middle.x, middle.z));
            survey.mesh.material = main ? variant(main) : material;
            survey.mesh.material.uniforms.middle?.value.copy(middle);
            survey.draw(middle, side);
            survey.mesh.material = material;
            return { base: middle.y, values: read() };
        },
        /** How many pixels of the camera's view the ground leaves empty. */
        gaps() {
            const mesh = new survey.mesh.constructor(ground.seen.geometry, variant(""));
            mesh.frustumCulled = false;
            stage.renderer.setRenderTarget(survey.target);
            stage.renderer.clear();
            stage.renderer.render(mesh, stage.camera);
            return read().filter((value, at) => at % 4 === 0 && value < 1).length;
        },
    };
}

/** Goes to an address, and waits for the ground alone. It is far quicker than a picture. */
export async function stand({ page }, query) {
    await page.evaluate(openBench);
    await page.evaluate(async (address) => {
        await window.bench.view.goTo(new URLSearchParams(address));
        await window.bench.settle();
    }, `${query}&${BARE}`);
}

/**
 * A square of the drawn ground from above, as 256 × 256 RGBA values, southern row first. They are the albedo, or
 * the `result` of `main`. That may use `scene_place`, `uv`, and the square's `middle` at the height `base`.
 */
export async function survey(view, { x, y }, side, main) {
    const { base, text } = await view.page.evaluate(
        (square) => {
            const { base, values } = window.bench.fromAbove(square);
            const bytes = new Uint8Array(values.buffer);
            let text = "";
            for (let at = 0; at < bytes.length; at += 8192)
                text += String.fromCharCode(...bytes.subarray(at, at + 8192));
            return { base, text: btoa(text) };
        },
        { x, y, side, main },
    );
    assert.deepEqual(view.errors, []);
    const values = new Float32Array(new Uint8Array(Buffer.from(text, "base64")).buffer);
    const texels = Array.from({ length: 256 * 256 }, (_, at) => [...values.subarray(4 * at, 4 * at + 4)]);
    const place = (at) => ({
        x: x + (((at % 256) + 0.5) / 256 - 0.5) * side,
        y: y - (((at >> 8) + 0.5) / 256 - 0.5) * side,
    });
    return { base, texels, place, channel: (c) => texels.map((texel) => texel[c]) };
}
