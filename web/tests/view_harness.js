// Takes pictures of the 3D view. One page serves any number of them.
//   const view = await openView(world);
//   const picture = await view.show("preset=Rain&hour=17.5&camera=7000,7000,120,20,-8");
//   picture.mean([0, 0, 1, 0.25]); picture.save("rain.png"); await view.close();
import assert from "node:assert/strict";
import fs from "node:fs";
import { openPage, startBrowser, startStudio } from "./harness.js";

/** 8-bit sRGB, top row first. A region is [left, top, right, bottom] in shares of the picture. */
export class Picture {
    constructor({ width, height, rgba, png, drawn }) {
        Object.assign(this, { width, height, drawn, rgba: Buffer.from(rgba, "base64"), png });
    }

    at(x, y) {
        const start = 4 * (y * this.width + x);
        return [...this.rgba.subarray(start, start + 3)];
    }

    pixels([left, top, right, bottom] = [0, 0, 1, 1]) {
        const found = [];
        for (let y = Math.round(top * this.height); y < Math.round(bottom * this.height); y++) {
            for (let x = Math.round(left * this.width); x < Math.round(right * this.width); x++)
                found.push(this.at(x, y));
        }
        return found;
    }

    mean(region) {
        const all = this.pixels(region);
        return [0, 1, 2].map((channel) => all.reduce((sum, pixel) => sum + pixel[channel], 0) / all.length);
    }

    /** The share of the pixels that differ from another picture's by more than `levels` in some channel. */
    differs(other, levels = 0, region = undefined) {
        const [ours, theirs] = [this.pixels(region), other.pixels(region)];
        return (
            ours.filter((pixel, i) => pixel.some((v, c) => Math.abs(v - theirs[i][c]) > levels)).length /
            ours.length
        );
    }

    save(file) {
        fs.writeFileSync(file, Buffer.from(this.png, "base64"));
    }
}

/** Runs in the page. */
async function takePicture(query) {
    const view = await window.thalweg;
    const read = (canvas) => {
        const { width, height } = canvas;
        const copy = Object.assign(document.createElement("canvas"), { width, height });
        const context = copy.getContext("2d", { willReadFrequently: true });
        context.drawImage(canvas, 0, 0);
        let text = "";
        const { data } = context.getImageData(0, 0, width, height);
        for (let at = 0; at < data.length; at += 8192)
            text += String.fromCharCode(...data.subarray(at, at + 8192));
        return { width, height, rgba: btoa(text), png: copy.toDataURL().split(",")[1], drawn: view.drawn };
    };
    await view.goTo(new URLSearchParams(query));
    return view.capture(read);
}

/** In `page.evaluate`, `await window.thalweg` is the WorldView of web/src/view/world_view.ts. */
export async function openView(world, { size = "480x270", quality = "medium" } = {}) {
    const [studio, browser] = await Promise.all([startStudio([world]), startBrowser()]);
    const address = `/view?hour=12&wait&bare&size=${size}&quality=${quality}`;
    const { page, errors } = await openPage(browser, studio, address, {
        viewport: { width: 160, height: 90 },
    });
    return {
        browser,
        page,
        studio,
        errors,
        /** With `&resume` the runtime's scene stays, and only the camera and the look change. That is quicker. */
        async show(query) {
            const sized = /(^|&)size=/.test(query) ? query : `${query}&size=${size}`;
            const picture = new Picture(await page.evaluate(takePicture, sized));
            assert.deepEqual(errors, []);
            return picture;
        },
        /** The JSON of a route under /view/api/, such as "place?x=100&y=200". */
        async ask(route, method = "GET") {
            const response = await studio.fetch(`/view/api/${route}`, {
                method,
                headers: { Origin: studio.origin },
            });
            if (!response.ok) throw new Error(await response.text());
            return response.json();
        },
        async close() {
            await browser.close();
            await studio.stop();
        },
    };
}
