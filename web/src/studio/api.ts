// The studio's protocol. src/studio/studio.cpp is its other half; docs/studio-server.md describes both.
// The server owns the project: every accepted edit is kept for recovery, and restarts the preview.
// A `Rect` is in the pixels of the class sheet, from the north-west.

import { joinRuns, packRuns, unpackRuns } from "./runs";
import type { Rect } from "./sheet";

// Settings.

/** An optional number or range that is not set is "auto". A colour is "#rrggbb". */
export type Value = boolean | number | string | number[];

/** One declared parameter. */
export interface Field {
    /** Dotted: "pipeline.fluvial.k", "massif.fraction". */
    key: string;
    /** A `seed` is a 64-bit whole number, and travels as text. */
    kind: "boolean" | "integer" | "number" | "range" | "list" | "text" | "choice" | "colour" | "seed";
    /** Whether it also takes "auto". */
    auto: boolean;
    unit: string;
    min?: number;
    max?: number;
    help: string;
    choices?: string[];
    default: Value;
}

export interface Declarations {
    /** Only those that bear on this kind of world. Keys that name files are left out. */
    manifest: Field[];
    class: Field[];
    mark: Field[];
}

/** By key, what the file states. Any other key has its default. */
export type Given = Record<string, Value>;

/** A class, or a mark. */
export interface Swatch {
    name: string;
    color: string;
    /** The byte that stands for it on its sheet: a class's index, or a mark's index plus one. */
    byte: number;
    /** A `stroke` is never on the sheet, and is no brush. */
    kind: "land" | "sea" | "stroke" | "area" | "path";
    given: Given;
    /** Which of "massif", "faults" and "crater" are on. Set one to `{}` to turn it on, or remove it. */
    groups: string[];
}

export type FileName = "manifest" | "legend" | "marks";

export interface Change {
    file: FileName;
    /** ["pipeline", "fluvial", "k"], ["classes", 2, "massif", "fraction"], ["marks", 0, "color"]. */
    path: (string | number)[];
    /** Left out, the key is removed, and takes its default. */
    value?: Value | Record<string, Value>;
}

// The project.

export interface Project {
    name: string;
    /** For showing. */
    folder: string;
    source: "painting" | "plates" | "block" | "file" | "globe";
    /** Only a painting has sheets. Any other source still has these pixels, as the unit of a `Rect`. */
    width: number;
    height: number;
    metresPerPixel: number;
    wraps: boolean;
    /** Whether the overlay holds anything yet. It has the size of the class sheet, and 0 is blank. */
    hasOverlay: boolean;
    /** Whether it began as a globe, which the 3D view can show. */
    hasGlobe: boolean;
    /** Changes when the sheets must be read again, and their history forgotten. */
    epoch: number;
    classes: Swatch[];
    marks: Swatch[];
    /** The value of every field of `Declarations.manifest`, and the keys that the file states. */
    settings: Record<string, Value>;
    given: string[];
    /** Whether unsaved work of an earlier run was taken up. `revert` drops it. */
    recovered: boolean;
    notes: string[];
}

export interface State {
    version: string;
    /** As in `Status`. */
    revision: number;
    /** Null until `start` is called. */
    project: Project | null;
    /** Where new projects go, each in a folder of its name, and the projects that are there. */
    folder: string;
    projects: string[];
    presets: { name: string; summary: string }[];
}

export type Start =
    | { kind: "open"; name: string }
    /** All sea, with a legend to start from. `widthKm` is the circumference of a world that wraps. */
    | { kind: "blank"; name: string; width: number; height: number; widthKm: number; wraps: boolean }
    /** `traced` makes a painting of it. */
    | { kind: "preset" | "traced"; name: string; preset: string; seed: string }
    /** A planet from plates, as a painting. It takes seconds, and reports them as a job. */
    | { kind: "globe"; name: string; seed: string };

// What changes by itself.

export interface Reach {
    /** Of the whole sheet. */
    share: number;
    /** Painted land has these. `readsAs` is "plain", "rolling", "hill country", "mountain" or "alpine". */
    peakM?: number;
    slopeDeg?: number;
    /** Land that is not painted yet has this too, if it states a slope or a peak. */
    readsAs?: string;
    /** Says where it falls short of what the legend asks. */
    remark?: string;
}

export interface Preview {
    /** Grows whenever `picture` would give something new; 0 until there is a first one. */
    serial: number;
    /** The `revision` that the picture shows. */
    revision: number;
    state: "solving" | "refining" | "done" | "failed";
    /** The cell of the level last solved, and of the one that it will end on. */
    cellM: number;
    finestCellM: number;
    error?: string;
    /** By class. */
    reach: Reach[];
    /** What `picture` can draw. The first is the shaded relief with rivers. */
    layers: { name: string; title: string }[];
}

export type JobKind = "plan" | "bake" | "tiles" | "export";
export type Target = "unreal" | "unity" | "godot" | "gltf" | "geotiff" | "vox";

export interface Job {
    id: number;
    kind: JobKind | "globe";
    state: "running" | "done" | "failed" | "cancelled";
    stage: string;
    /** Of this stage, 0 to 1. */
    fraction: number;
    seconds: number;
    /** What it wrote, relative to the project: "Bake_002", "Bake_002/export/godot". */
    out: string;
    /** Once done: label and value. */
    facts: [string, string][];
    /** Once done: what it drew, for `fileUrl`. */
    pictures: string[];
    notes: string[];
    error?: string;
}

export interface Status {
    /** Counts the edits to sheets and settings. */
    revision: number;
    /** The tab that made the last of them. See `changedElsewhere`. */
    editor: string;
    unsaved: boolean;
    /** The project's files that something else has changed since they were read or saved. */
    changedOnDisk: string[];
    /** Why unsaved work cannot be kept for recovery, if it cannot. */
    recoveryError?: string;
    preview: Preview;
    /** The one that runs, or else the last. */
    job: Job | null;
}

export interface Bake {
    /** "Bake_001". */
    name: string;
    seed: string;
    /** Milliseconds since 1970. */
    time: number;
    hasTiles: boolean;
    exports: Target[];
}

export interface Picture {
    /** What it covers, edge to edge: about what was asked for, and not in whole pixels. */
    rect: Rect;
    width: number;
    height: number;
    /** Opaque, top row first. */
    rgba: Uint8Array;
    serial: number;
    revision: number;
    /** How to read the colours. A `ramp` runs evenly from the first label to the last. */
    key: { caption: string; ramp: string[]; labels: string[] };
}

export interface Probe {
    /** Negative at sea. Null while there is no preview. */
    heightM: number | null;
    slopeDeg: number | null;
}

// The calls.

export class ApiError extends Error {
    constructor(
        message: string,
        /** 400: refused. 409: a file has changed on disk. 0: the server is gone. */
        readonly status: number,
        /** With 409, their names. */
        readonly files: string[] = [],
    ) {
        super(message);
    }
}

const tab = Math.random().toString(36).slice(2);
type Query = Record<string, string | number | boolean | undefined>;

function address(route: string, query: Query): string {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    return `/api/${route}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

async function call(route: string, query: Query, init: RequestInit = {}): Promise<Response> {
    let response: Response;
    try {
        response = await fetch(address(route, query), init);
    } catch {
        throw new ApiError("The studio's server does not answer.", 0);
    }
    if (!response.ok) throw new ApiError(await response.text(), response.status);
    return response;
}

async function get<T>(route: string, query: Query = {}): Promise<T> {
    return (await (await call(route, query)).json()) as T;
}

let lastPost: Promise<unknown> = Promise.resolve();

/** Posts reach the server in the order in which they were made, so nobody need wait for one. */
function post<T>(route: string, query: Query = {}, content: BodyInit | (() => BodyInit) = ""): Promise<T> {
    const send = async () => {
        const body = typeof content === "function" ? content() : content;
        const headers = { "Content-Type": "application/octet-stream" };
        const response = await call(route, { ...query, tab }, { method: "POST", body, headers });
        // A refusal that a user can cause comes with 200, since a browser logs any other as an error.
        const answer = (await response.json()) as { refused?: string; files?: string[] };
        if (answer.refused !== undefined)
            throw new ApiError(answer.refused, answer.files ? 409 : 400, answer.files);
        return answer as T;
    };
    const sent = lastPost.then(send, send);
    lastPost = sent;
    return sent;
}

export const state = () => get<State>("state");
export const declarations = () => get<Declarations>("declarations");
export const start = (choice: Start) => post<State>("start", { ...choice });

/** A painting gets a drafted legend. With "auto", 16-bit, floating-point and GIS files are elevations. */
export const startFromFile = (name: string, file: File, as: "auto" | "painting" | "elevation" = "auto") =>
    post<State>("start", { kind: "file", name, file: file.name, as }, file);

/** Calls `hear` at once and at every change. Returns the way to stop. */
export function watch(hear: (status: Status) => void, lost: () => void): () => void {
    const events = new EventSource("/api/events");
    events.onmessage = (event: MessageEvent<string>) => hear(JSON.parse(event.data) as Status);
    events.onerror = lost;
    return () => events.close();
}

/** Whether another tab made the last edit, so that a new `revision` calls for reading all again. */
export const changedElsewhere = (status: Status) => status.editor !== "" && status.editor !== tab;

export type SheetName = "classes" | "overlay";

/** One `Swatch.byte` a pixel, top row first. */
export async function readSheet(sheet: SheetName, project: Project): Promise<Uint8Array> {
    const runs = await (await call("sheet", { sheet })).arrayBuffer();
    return unpackRuns(new Uint8Array(runs), project.width * project.height);
}

/** The write that has not left yet. Later ones join it, so that a held Ctrl+Z does not build up a queue. */
let waiting:
    { subject: string; tiles: Map<string, number[]>; sent: Promise<{ revision: number }> } | undefined;

/** Sends these tiles of the whole sheet `pixels`: after a stroke, a fill or an undo. They are copied at once. */
export function writeSheet(sheet: SheetName, { epoch, width }: Project, pixels: Uint8Array, rects: Rect[]) {
    const subject = `${sheet} ${epoch}`;
    if (waiting?.sent !== lastPost || waiting.subject !== subject) {
        const tiles = new Map<string, number[]>();
        const body = () => {
            if (waiting?.tiles === tiles) waiting = undefined;
            return joinRuns([...tiles.values()]);
        };
        waiting = { subject, tiles, sent: post("sheet", { sheet, epoch }, body) };
    }
    for (const rect of rects) waiting.tiles.set(`${rect.x} ${rect.y}`, packRuns(pixels, width, rect));
    return waiting.sent;
}

/** Call it at brush-down: refining stops, to leave the cores to the brush, until the next edit or for 3 s. */
export const holdPreview = () => (waiting ? Promise.resolve({}) : post<object>("hold"));

/**
 * All or none. A refusal is an ApiError whose message belongs beside the field. To add a class or a mark, set
 * ["classes", count] or ["marks", count] to an object with its name and color.
 */
export const edit = (changes: Change[]) => post<State>("edit", {}, JSON.stringify(changes));

/** The class's pixels go to the class `into`, and a mark's become blank. The `epoch` changes. */
export const removeClass = (index: number, into: number) =>
    post<State>("remove", { file: "legend", index, into });
export const removeMark = (index: number) => post<State>("remove", { file: "marks", index });

/** Fails with 409 if a file has changed on disk: then `save(true)` overwrites it, or `revert` takes it. */
export const save = (overwrite = false) => post<{ files: string[]; notes: string[] }>("save", { overwrite });

/** Drops unsaved work and reads the files again. */
export const revert = () => post<State>("revert");

export interface PictureRequest {
    layer: string;
    /** The default is the whole world. On one that wraps it may run past either side. */
    rect?: Rect;
    /** The most pixels along the longer side, up to 4096. A coarse level gives fewer. */
    side: number;
    /** Draws this bake instead of the live preview. */
    bake?: string;
}

/**
 * Ask when `Preview.serial` changes, with one request in flight: for the whole world, and for the part in
 * view when that is magnified. Draw it with linear filtering.
 */
export const picture = ({ rect, ...rest }: PictureRequest) => readPicture("picture", { ...rest, ...rect });

/** The relief of a preset's world, solved on `side` samples a side. */
export const sample = (preset: string, seed: string, side: number) =>
    readPicture("sample", { preset, seed, side });

async function readPicture(route: string, query: Query): Promise<Picture> {
    const bytes = await (await call(route, query)).arrayBuffer();
    const headBytes = new DataView(bytes).getUint32(0, true);
    const head = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, headBytes))) as Picture;
    return { ...head, rgba: new Uint8Array(bytes, 4 + headBytes) };
}

/** The ground of the preview, or of a bake, at a place on the sheet. Keep one request in flight. */
export const probe = (x: number, y: number, bake?: string) => get<Probe>("probe", { x, y, bake });

export interface JobOptions {
    /** For tiles and exports. The default is the latest. */
    bake?: string;
    target?: Target;
    /** The part to export. The default is the whole world. */
    rect?: Rect;
}

/** One at a time. `plan` and `bake` save first. */
export const startJob = (kind: JobKind, { rect, ...rest }: JobOptions = {}) =>
    post<Job>("job", { kind, ...rest, ...rect });
export const cancelJob = () => post<object>("cancel");

/** Latest first. */
export const bakes = () => get<Bake[]>("bakes");

/** The address of a PNG that a plan or a bake drew. */
export const fileUrl = (path: string) => address("file", { path });

/** Makes `/view` show a bake, or "globe". */
export async function chooseForView(world: string): Promise<void> {
    const response = await fetch(`/view/api/open?${new URLSearchParams({ world })}`, { method: "POST" });
    if (!response.ok) throw new ApiError(await response.text(), response.status);
}
