// For the checks of trails, paths and textures.
import { stand } from "./ground_tools.js";

/** As `stand`, and waits for the masks and the textures too. */
export async function settle(view, query) {
    await stand(view, query);
    await view.page.evaluate(async () => {
        const { parts } = window.bench.view;
        const marks = parts.filter((part) => part.extension);
        do {
            await new Promise((go) => setTimeout(go, 50));
            for (const part of marks) part.update();
        } while (!marks.every((part) => part.ready()));
    });
}

/** The optional steps that the ground's shader has now. */
export function variants({ page }) {
    return page.evaluate(async () => {
        const { material } = (await window.thalweg).parts.find((part) => part.survey);
        return material.fragmentShader.match(/(?<=#define GROUND_)(PATHS|TRAILS|TEXTURES)/g) ?? [];
    });
}

/** The GLSL of the ground's own `main`, and then `more`. */
export async function groundMain({ page }, more) {
    const shader = await page.evaluate(() => window.bench.ground.material.fragmentShader);
    return shader.slice(shader.lastIndexOf("void main()")).replace(/^[^{]*\{|\}\s*$/g, "") + more;
}

/** PNG files of a set of hummocks that tiles: pale where they are high, with their true normals. */
export async function hummocks({ page }) {
    const files = await page.evaluate(() => {
        const SIDE = 256;
        const waves = Array.from({ length: 24 }, (_, k) => {
            const turns = [Math.cos(2.4 * k), Math.sin(2.4 * k)].map((part) =>
                Math.round((4 + 0.4 * k) * part),
            );
            return [...turns.map((count) => (2 * Math.PI * count) / SIDE), k * k];
        });
        const sum = (term) => waves.reduce((total, wave) => total + term(wave), 0) / Math.sqrt(12);
        const draw = (shade) => {
            const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
            const context = canvas.getContext("2d", { willReadFrequently: true });
            const image = context.createImageData(SIDE, SIDE);
            for (let at = 0; at < SIDE * SIDE; at++) {
                const phase = ([kx, ky, start]) => kx * (at % SIDE) + ky * Math.floor(at / SIDE) + start;
                const rise = (axis) => sum((wave) => wave[axis] * Math.cos(phase(wave)));
                image.data.set(
                    [
                        ...shade(
                            sum((wave) => Math.sin(phase(wave))),
                            rise,
                        ),
                        255,
                    ],
                    4 * at,
                );
            }
            context.putImageData(image, 0, 0);
            return canvas.toDataURL().split(",")[1];
        };
        return {
            colour: draw((height) => [170, 120, 90].map((level) => level * (1 + 0.1 * height))),
            normal: draw((_, rise) => {
                const normal = [-rise(0), rise(1), 1];
                return normal.map((part) => 127.5 * (1 + part / Math.hypot(...normal)));
            }),
            height: draw((height) => [0, 1, 2].map(() => 128 + 35 * height)),
        };
    });
    return Object.fromEntries(Object.entries(files).map(([map, text]) => [map, Buffer.from(text, "base64")]));
}

/** `files` has each map's bytes, in the server's order. */
export async function giveSet({ studio }, settings, files) {
    const lengths = Object.entries(files).map(([map, bytes]) => `&${map}=${bytes.length}`);
    const response = await studio.fetch(`/view/api/textures/set?${settings}${lengths.join("")}`, {
        method: "POST",
        headers: { Origin: studio.origin, "Content-Type": "application/octet-stream" },
        body: Buffer.concat(Object.values(files)),
    });
    if (!response.ok) throw new Error(await response.text());
}
