/** Draws sheets and pictures with WebGL2. It holds only copies, so after a lost context a new one takes its place. */

import type { Picture, Project } from "./api";
import type { Camera } from "./camera";
import coverShader from "./cover.glsl";
import pictureShader from "./picture.glsl";
import type { Sheets } from "./session";
import { type Rect, union } from "./sheet";
import sheetShader from "./sheet.glsl";
import { colourTexture, paletteTexture, SheetTexture } from "./textures";

/** A column of the canvas, and what shows in it. */
export interface Pane {
    left: number;
    right: number;
    /** Where the camera's own left edge falls on the canvas. */
    origin: number;
    /** The later lie over the earlier. */
    pictures: Picture[];
    /** How strongly the paint stains the pictures. Unlike a veil, a stain keeps their light and shade. */
    stain: number;
    /** Opacities: of the paint, of paint that the pictures do not show yet, and of the marks. */
    paint: number;
    fresh: number;
    marks: number;
}

export interface Scene {
    project: Project;
    sheets?: Sheets;
    panes: Pane[];
    /** Whether the pictures show all that is on the class sheet. */
    previewed: boolean;
}

const BACKDROP = [0x11 / 255, 0x13 / 255, 0x16 / 255, 1] as const;

/** A stain multiplies, so its colour is brightened to leave the picture about as light as it was. */
const STAIN_GAIN = 1.55;

function intersection(a: Rect, b: Rect): Rect | undefined {
    const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
    const width = Math.min(a.x + a.width, b.x + b.width) - x;
    const height = Math.min(a.y + a.height, b.y + b.height) - y;
    return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** Where a rectangle of the world falls on the canvas: more than once, if the world wraps. */
function placings(camera: Camera, pane: Pane, rect: Rect): Rect[] {
    const { width: period, wraps } = camera.world;
    const turnsAt = (edge: number) => (camera.toWorld({ x: edge - pane.origin, y: 0 }).x - rect.x) / period;
    const first = wraps ? Math.ceil(turnsAt(pane.left) - rect.width / period) : 0;
    const last = wraps ? Math.floor(turnsAt(pane.right)) : 0;
    return Array.from({ length: Math.max(last - first + 1, 0) }, (_, i) => {
        const { x, y } = camera.toPane({ x: rect.x + (first + i) * period, y: rect.y });
        return {
            x: x + pane.origin,
            y,
            width: rect.width * camera.scale,
            height: rect.height * camera.scale,
        };
    });
}

function snapped({ x, y, width, height }: Rect, margin = 0): Rect {
    const [left, top] = [Math.round(x) - margin, Math.round(y) - margin];
    const [right, bottom] = [Math.round(x + width) + margin, Math.round(y + height) + margin];
    return { x: left, y: top, width: right - left, height: bottom - top };
}

/** Samples to a screen pixel, and their stride. One is exact where a pixel of the sheet covers whole ones. */
function latticeFor(scale: number): [number, number] {
    if (scale >= 3 || Number.isInteger(scale)) return [1, 0];
    return scale > 0.3 ? [5, 2] : [8, 3];
}

class Program {
    private readonly program: WebGLProgram;
    private readonly places = new Map<string, WebGLUniformLocation | null>();

    constructor(
        private readonly gl: WebGL2RenderingContext,
        fragment: string,
    ) {
        this.program = gl.createProgram();
        for (const [type, source] of [
            [gl.VERTEX_SHADER, coverShader],
            [gl.FRAGMENT_SHADER, fragment],
        ] as const) {
            const shader = gl.createShader(type);
            if (!shader) return; // The context is lost.
            gl.shaderSource(shader, source);
            gl.compileShader(shader);
            gl.attachShader(this.program, shader);
        }
        gl.linkProgram(this.program);
        if (!gl.getProgramParameter(this.program, gl.LINK_STATUS) && !gl.isContextLost())
            throw new Error(`The GPU refused a shader: ${gl.getProgramInfoLog(this.program)}`);
    }

    use(): void {
        this.gl.useProgram(this.program);
    }

    uniform(name: string): WebGLUniformLocation | null {
        if (!this.places.has(name)) this.places.set(name, this.gl.getUniformLocation(this.program, name));
        return this.places.get(name) ?? null;
    }

    bind(name: string, unit: number, texture: WebGLTexture): void {
        this.gl.activeTexture(this.gl.TEXTURE0 + unit);
        this.gl.bindTexture(this.gl.TEXTURE_2D, texture);
        this.gl.uniform1i(this.uniform(name), unit);
    }
}

export class Renderer {
    private readonly sheetProgram: Program;
    private readonly pictureProgram: Program;
    private project?: Project;
    private palettes?: { classes: WebGLTexture; marks: WebGLTexture };
    private classes?: SheetTexture;
    private overlay?: SheetTexture;
    /** The class sheet as the pictures know it, and the tiles in which it lags. */
    private previewed?: SheetTexture;
    private readonly fresh = new Map<number, Rect>();
    private readonly pictures = new Map<Picture, WebGLTexture>();

    constructor(private readonly gl: WebGL2RenderingContext) {
        this.sheetProgram = new Program(gl, sheetShader);
        this.pictureProgram = new Program(gl, pictureShader);
        gl.enable(gl.SCISSOR_TEST);
        gl.enable(gl.BLEND);
        gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
        gl.clearColor(...BACKDROP);
    }

    /** Unless `whole` is set, only the part that has been painted since the last frame is drawn again. */
    draw(camera: Camera, scene: Scene, whole: boolean): void {
        const { gl } = this;
        const { width, height } = gl.canvas;
        this.takePalettes(scene.project);
        this.takePictures(scene.panes.flatMap((pane) => pane.pictures));
        const changed = this.takeSheets(scene);
        gl.viewport(0, 0, width, height);
        if (whole) this.clear({ x: 0, y: 0, width, height });
        for (const pane of scene.panes) {
            const column = { x: pane.left, y: 0, width: pane.right - pane.left, height };
            const damaged = changed ? placings(camera, pane, changed).map((rect) => snapped(rect, 2)) : [];
            for (const part of whole ? [column] : damaged) {
                const clip = intersection(part, column);
                if (!clip) continue;
                if (!whole) this.clear(clip);
                this.drawPane(camera, pane, clip);
            }
        }
    }

    private takePalettes(project: Project): void {
        if (project === this.project) return;
        this.project = project;
        for (const texture of Object.values(this.palettes ?? {})) this.gl.deleteTexture(texture);
        this.palettes = {
            classes: paletteTexture(this.gl, project.classes),
            marks: paletteTexture(this.gl, project.marks),
        };
    }

    private takePictures(wanted: Picture[]): void {
        const { gl, pictures } = this;
        for (const [picture, texture] of pictures) {
            if (wanted.includes(picture)) continue;
            gl.deleteTexture(texture);
            pictures.delete(picture);
        }
        for (const each of wanted)
            if (!pictures.has(each))
                pictures.set(each, colourTexture(gl, each.width, each.height, each.rgba, gl.LINEAR));
    }

    /** Uploads what has changed, and gives the box round it. */
    private takeSheets({ project, sheets, previewed }: Scene): Rect | undefined {
        if (!sheets) return undefined;
        if (this.classes?.sheet !== sheets.classes) {
            for (const texture of [this.classes, this.previewed, this.overlay]) texture?.free();
            this.classes = new SheetTexture(this.gl, sheets.classes);
            this.previewed = this.overlay = undefined;
            this.fresh.clear();
        }
        if (project.hasOverlay || sheets.overlay.touched)
            this.overlay ??= new SheetTexture(this.gl, sheets.overlay);

        let changed: Rect | undefined;
        const upload = (texture: SheetTexture | undefined, tiles: Map<number, Rect>) => {
            for (const rect of tiles.values()) {
                texture?.upload(rect);
                changed = union(changed ?? rect, rect);
            }
            tiles.clear();
        };
        for (const [tile, rect] of sheets.classes.undrawn)
            this.fresh.set(tile, union(this.fresh.get(tile) ?? rect, rect));
        upload(this.classes, sheets.classes.undrawn);
        upload(this.overlay, sheets.overlay.undrawn);
        // Made only once there is a picture, so that opening a painting uploads it once.
        if (previewed) upload((this.previewed ??= new SheetTexture(this.gl, sheets.classes)), this.fresh);
        return changed;
    }

    private drawPane(camera: Camera, pane: Pane, clip: Rect): void {
        const { gl, pictureProgram, sheetProgram, palettes } = this;
        const cover = (program: Program, rect: Rect, texels: { width: number; height: number }) => {
            for (const place of placings(camera, pane, rect)) {
                const part = intersection(snapped(place), clip);
                if (!part) continue;
                const [across, down] = [texels.width / place.width, texels.height / place.height];
                const origin = { x: -place.x * across, y: (gl.canvas.height - place.y) * down };
                gl.uniform4f(program.uniform("mapping"), origin.x, origin.y, across, -down);
                this.scissor(part);
                gl.drawArrays(gl.TRIANGLES, 0, 3);
            }
        };
        const coverSheet = (sheet: SheetTexture, palette: WebGLTexture, opacity: number, fresh: number) => {
            if (opacity === 0 && fresh === 0) return;
            gl.uniform2f(sheetProgram.uniform("opacity"), opacity, fresh);
            sheetProgram.bind("palette", 2, palette);
            sheet.pages.forEach(({ rect, texture }, page) => {
                sheetProgram.bind("previewed", 1, this.previewed?.pages[page].texture ?? texture);
                sheetProgram.bind("source", 0, texture);
                cover(sheetProgram, rect, rect);
            });
        };

        pictureProgram.use();
        for (const [picture, texture] of pane.pictures.map(
            (each) => [each, this.pictures.get(each)] as const,
        )) {
            if (texture) pictureProgram.bind("source", 0, texture);
            cover(pictureProgram, picture.rect, picture);
        }
        if (!this.classes || !palettes) return;
        sheetProgram.use();
        gl.uniform2i(sheetProgram.uniform("lattice"), ...latticeFor(camera.scale));
        gl.uniform1f(sheetProgram.uniform("gain"), STAIN_GAIN);
        gl.blendFunc(gl.DST_COLOR, gl.ONE_MINUS_SRC_ALPHA);
        coverSheet(this.classes, palettes.classes, pane.stain, pane.stain);
        gl.uniform1f(sheetProgram.uniform("gain"), 1);
        gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
        coverSheet(this.classes, palettes.classes, pane.paint, this.fresh.size > 0 ? pane.fresh : pane.paint);
        if (this.overlay) coverSheet(this.overlay, palettes.marks, pane.marks, pane.marks);
    }

    private clear(rect: Rect): void {
        this.scissor(rect);
        this.gl.clear(this.gl.COLOR_BUFFER_BIT);
    }

    private scissor({ x, y, width, height }: Rect): void {
        this.gl.scissor(x, this.gl.canvas.height - y - height, width, height);
    }
}
