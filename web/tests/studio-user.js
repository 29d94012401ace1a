// Does in the studio's page what a user would, for its tests and its benchmark.
import { createHash } from "node:crypto";

export const PATIENCE_MS = 120_000;

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Waits until the canvas shows the eroded form of all that has been painted. */
export async function previewed(page) {
    await frames(page);
    await page.waitForSelector("canvas[aria-busy=false]", { timeout: PATIENCE_MS });
}

export function frames(page) {
    return page.evaluate(
        () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
}

/** Waits until a zoom has ended, and the canvas is drawn. */
export async function still(page) {
    for (let last, now = ""; now !== last;) {
        await frames(page);
        [last, now] = [now, await page.locator(".scale-bar").evaluate((bar) => bar.style.width)];
    }
}

export async function startBlank(page, { km, width, height, wraps = false }) {
    await page.getByLabel("Width, km").fill(String(km));
    await page.getByLabel("Pixels across").fill(String(width));
    await page.getByLabel("Pixels down").fill(String(height));
    await page.getByLabel("It wraps").setChecked(wraps);
    await button(page, "Create").click();
    await page.waitForSelector("canvas");
}

export async function type(field, text) {
    await field.fill(String(text));
    await field.press("Enter");
}

export const press = (page, keys) => page.locator("canvas").press(keys);

export const setBrush = (page, pixels) => type(page.getByLabel("Brush size in pixels"), pixels);

export const choose = (page, name) =>
    page
        .locator(".swatches button")
        .filter({ has: page.getByText(name, { exact: true }) })
        .click();

/** Points are in CSS pixels from the middle of the canvas. */
export async function moveTo(page, [x, y]) {
    const box = await page.locator("canvas").boundingBox();
    await page.mouse.move(box.x + box.width / 2 + x, box.y + box.height / 2 + y);
}

export async function drag(page, first, ...rest) {
    await moveTo(page, first);
    await page.mouse.down();
    for (const point of rest) await moveTo(page, point);
    await page.mouse.up();
}

/** The bytes of a sheet as the server has it. */
export async function sheetOf(studio, name = "classes") {
    const runs = new Uint8Array(await (await studio.fetch(`/api/sheet?sheet=${name}`)).arrayBuffer());
    const parts = [];
    for (let at = 0; at < runs.length;) {
        const byte = runs[at++];
        let count = 0;
        for (let shift = 0, more = true; more; shift += 7) {
            count |= (runs[at] & 127) << shift;
            more = runs[at++] > 127;
        }
        parts.push(Buffer.alloc(count, byte));
    }
    return Buffer.concat(parts);
}

export const hash = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** What the canvas shows: `width`, `height` and `rgba`. */
export async function screenOf(page) {
    await frames(page);
    const { text, ...size } = await page.locator("canvas").evaluate((canvas) => {
        const { width, height } = canvas;
        const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, width, height);
        let bytes = "";
        for (let at = 0; at < data.length; at += 8192)
            bytes += String.fromCharCode.apply(null, data.subarray(at, at + 8192));
        return { width, height, text: btoa(bytes) };
    });
    return { ...size, rgba: Buffer.from(text, "base64") };
}

/** Repeats a check until it stops throwing. */
export async function eventually(check) {
    for (const deadline = Date.now() + PATIENCE_MS; ;) {
        try {
            return await check();
        } catch (error) {
            if (Date.now() > deadline) throw error;
            await new Promise((resolve) => setTimeout(resolve, 100));
        }
    }
}
