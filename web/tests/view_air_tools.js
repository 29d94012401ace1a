// What the tests of the sky share: light before the tone curve, and the values of the shaders' own functions.
import assert from "node:assert/strict";

export const luminance = ([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b;
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Asserts a range, and puts the figure in the test's report. */
export function within(t, what, value, low, high) {
    t.diagnostic(`${what}: ${Number(value.toPrecision(3))}`);
    assert.ok(value >= low && value <= high, `${what} is ${value}, outside ${low} to ${high}`);
}

/** Without ground and water, a picture of the sky takes a fraction of the time. */
export function showGround(view, visible) {
    return view.page.evaluate(async (visible) => {
        const { stage } = await window.thalweg;
        stage.opaque.visible = stage.water.visible = visible;
    }, visible);
}

/** Runs in the page. The march's shader has every function, so it is given another `main`. */
async function runProbe({ body, inputs }) {
    const { stage, parts } = await window.thalweg;
    const air = parts.find((part) => part.volumes);
    const { march } = air.volumes;
    const { fragmentShader, uniforms } = march.mesh.material;
    const library = fragmentShader.slice(
        fragmentShader.indexOf("\n"),
        fragmentShader.lastIndexOf("void main()"),
    );
    const main = `uniform vec4 probed; vec3 probe(vec4 p) { ${body} } void main() { gl_FragColor.rgb = probe(probed); }`;
    window.probes ??= {
        input: { value: [] },
        target: new air.frame.constructor(1, 1, { type: 1015 /* Float */ }),
    };
    const { input, target } = window.probes;
    const pass = (window.probes[body] ??= new march.constructor([library, main], {
        ...uniforms,
        probed: input,
    }));
    return inputs.map((each) => {
        input.value = [...each, 0, 0, 0, 0].slice(0, 4);
        pass.draw(stage.renderer, target);
        const found = new Float32Array(4);
        stage.renderer.readRenderTargetPixels(target, 0, 0, 1, 1, found);
        return [...found.subarray(0, 3)];
    });
}

/** Evaluates the body of `vec3 probe(vec4 p)` for each input, with the uniforms of the last picture. */
export async function probe(view, body, inputs = [[]]) {
    const found = await view.page.evaluate(runProbe, { body, inputs });
    assert.deepEqual(view.errors, []);
    return found;
}

/** Of the last picture: the runtime's state, the scene's origin, and the exposure that was used. */
export function moment(view) {
    return view.page.evaluate(async () => {
        const { stage, parts } = await window.thalweg;
        const { exposure } = parts.find((part) => part.volumes).day;
        return { state: stage.state, origin: stage.origin.toArray(), exposure };
    });
}

/** The last picture's light before the tone curve, as [r, g, b] by rows from the top. */
export async function frameLight(view) {
    const { width, halves } = await view.page.evaluate(async () => {
        const { stage, parts } = await window.thalweg;
        const { frame } = parts.find((part) => part.volumes);
        const read = new Uint16Array(4 * frame.width * frame.height);
        stage.renderer.readRenderTargetPixels(frame, 0, 0, frame.width, frame.height, read);
        return { width: frame.width, halves: [...read] };
    });
    const value = (half) => (half >> 10 ? 1024 + (half & 1023) : 2 * half) * 2 ** ((half >> 10) - 25);
    const rows = [];
    for (let at = 0; at < halves.length; at += 4 * width)
        rows.unshift(
            Array.from({ length: width }, (_, x) => halves.slice(at + 4 * x, at + 4 * x + 3).map(value)),
        );
    return rows;
}

/** The evening hour of that date at which the sun stands at an altitude, and its heading then. */
export async function evening(view, date, altitude_deg) {
    let [early, late, sun] = [13, 23.5];
    for (let halving = 0; halving < 13; halving++) {
        const hour = (early + late) / 2;
        await view.studio.fetch(`/view/api/set?date=${date}&hour=${hour}`, {
            method: "POST",
            headers: { Origin: view.studio.origin },
        });
        ({ sun } = await view.ask("state"));
        if (sun.altitude_deg > altitude_deg) early = hour;
        else late = hour;
    }
    const heading = (Math.atan2(sun.direction[0], -sun.direction[1]) * 180) / Math.PI;
    return { when: `date=${date}&hour=${early}`, hour: early, heading };
}
