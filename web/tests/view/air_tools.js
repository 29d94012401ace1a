// What the tests of the sky share: light before the tone curve, and the values of the shaders' own functions.
import assert from "node:assert/strict";

/** Level ground of the default world, with the mountains to the north. */
export const PLAIN = [9300, 10300];
const BARE = "plants=0&rocks=0&grass=0&water=0";

/** A picture from over the plain. `camera` is its height, heading, pitch and field. */
export function overPlain(view, query, camera = "30,180,20") {
    const size = query.includes("size=") ? "" : "&size=160x90";
    return view.show(`${query}&camera=${PLAIN},${camera}&${BARE}${size}`);
}

/** The same with no ground drawn, which takes a fraction of the time. */
export async function skyAlone(view, query, camera) {
    const showGround = (visible) =>
        view.page.evaluate(async (shown) => {
            (await window.thalweg).stage.opaque.visible = shown;
        }, visible);
    await showGround(false);
    try {
        return await overPlain(view, query, camera);
    } finally {
        await showGround(true);
    }
}

/** Runs in the page. The march's shader has every function, so it is given another `main`. */
async function runProbe({ body, inputs }) {
    const { stage, parts } = await window.thalweg;
    const air = parts.find((part) => part.volumes);
    const { march } = air.volumes;
    const { fragmentShader, uniforms, defines } = march.mesh.material;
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
        pass.choose(defines).draw(stage.renderer, target);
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
        const init = { method: "POST", headers: { Origin: view.studio.origin } };
        await view.studio.fetch(`/view/api/set?date=${date}&hour=${hour}`, init);
        ({ sun } = await view.ask("state"));
        if (sun.altitude_deg > altitude_deg) early = hour;
        else late = hour;
    }
    const heading = (Math.atan2(sun.direction[0], -sun.direction[1]) * 180) / Math.PI;
    return { when: `date=${date}&hour=${early}`, hour: early, heading };
}

/**
 * By random walks: the radiance along an upward or downward ray from a slab that absorbs nothing, for a beam of 1.
 * `up` is the light's sine, and the ray lies square to its bearing.
 */
export function walkSlab(depth, up, rayUp, walks) {
    const G = 0.8;
    let seed = 1;
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const ray = [0, rayUp, Math.sqrt(1 - rayUp * rayUp)];
    let sum = 0;
    for (let walk = 0; walk < walks; walk++) {
        let way = [-Math.sqrt(1 - up * up), -up, 0];
        for (let below = 0; ;) {
            below += way[1] * Math.log(random());
            if (below < 0 || below > depth) break;
            const toEye = -(way[1] * ray[1] + way[2] * ray[2]);
            const phase = (1 - G * G) / (4 * Math.PI * (1 + G * G - 2 * G * toEye) ** 1.5);
            sum += phase * Math.exp(-(rayUp > 0 ? depth - below : below) / Math.abs(rayUp));

            const cosine = (1 + G * G - ((1 - G * G) / (1 - G + 2 * G * random())) ** 2) / (2 * G);
            const [sine, turn] = [Math.sqrt(Math.max(1 - cosine * cosine, 0)), 2 * Math.PI * random()];
            const [x, y, z] = way;
            const level = Math.max(Math.hypot(x, z), 1e-9);
            const [over, aside] = [sine * Math.cos(turn), sine * Math.sin(turn)];
            way = [
                x * cosine + (over * x * y - aside * z) / level,
                y * cosine - over * level,
                z * cosine + (over * z * y + aside * x) / level,
            ];
        }
    }
    return (sum * up) / (walks * Math.abs(rayUp));
}
