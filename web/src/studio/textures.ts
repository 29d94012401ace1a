/** Sheets and palettes on the GPU. */

import type { Swatch } from "./api";
import { type Rect, type Sheet, TILE } from "./sheet";

type Gl = WebGL2RenderingContext;

export function makeTexture(
    gl: Gl,
    format: number,
    width: number,
    height: number,
    filter: number,
): WebGLTexture {
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    return texture;
}

export function colourTexture(gl: Gl, width: number, height: number, rgba: Uint8Array, filter: number) {
    const texture = makeTexture(gl, gl.RGBA8, width, height, filter);
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 0);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
    return texture;
}

/** A byte with no swatch is clear. */
export function paletteTexture(gl: Gl, swatches: Swatch[]): WebGLTexture {
    const rgba = new DataView(new ArrayBuffer(256 * 4));
    for (const { byte, color } of swatches) rgba.setUint32(4 * byte, parseInt(`${color.slice(1)}ff`, 16));
    return colourTexture(gl, 256, 1, new Uint8Array(rgba.buffer), gl.NEAREST);
}

/** A sheet in as many pages as the GPU's limit calls for. */
export class SheetTexture {
    readonly pages: { rect: Rect; texture: WebGLTexture }[] = [];
    private readonly side: number;

    constructor(
        private readonly gl: Gl,
        readonly sheet: Sheet,
    ) {
        // A whole number of tiles, so that no tile lies on two pages.
        const limit = Math.min(Number(gl.getParameter(gl.MAX_TEXTURE_SIZE)), 8192);
        this.side = Math.max(Math.floor(limit / TILE), 1) * TILE;
        for (let y = 0; y < sheet.height; y += this.side) {
            for (let x = 0; x < sheet.width; x += this.side) {
                const [width, height] = [
                    Math.min(this.side, sheet.width - x),
                    Math.min(this.side, sheet.height - y),
                ];
                const rect = { x, y, width, height };
                this.pages.push({ rect, texture: makeTexture(gl, gl.R8, width, height, gl.NEAREST) });
                this.upload(rect);
            }
        }
    }

    /** A rectangle within one page, read in place out of the sheet. */
    upload({ x, y, width, height }: Rect): void {
        const { gl, sheet, side } = this;
        const page = Math.floor(y / side) * Math.ceil(sheet.width / side) + Math.floor(x / side);
        const pixels = sheet.pixels.subarray(y * sheet.width + x);
        gl.bindTexture(gl.TEXTURE_2D, this.pages[page].texture);
        gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
        gl.pixelStorei(gl.UNPACK_ROW_LENGTH, sheet.width);
        gl.texSubImage2D(
            gl.TEXTURE_2D,
            0,
            x % side,
            y % side,
            width,
            height,
            gl.RED,
            gl.UNSIGNED_BYTE,
            pixels,
        );
    }

    free(): void {
        for (const { texture } of this.pages) this.gl.deleteTexture(texture);
    }
}
