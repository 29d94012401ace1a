// What every part of the view shares. The scene is in metres, with X east, Y up and Z south. Y is the world's own
// height, and X and Z are counted from `origin`, which follows the focus so that floats stay precise.
import * as THREE from "three";
import { LiveMap } from "./live_map";
import type { Quality } from "./quality";
import type { FrameState, Triple, WorldFacts } from "./state";

/** Something that is drawn. parts.ts makes them. A lost context reloads the page, so none has to survive one. */
export interface Part {
    /** Before each frame, and again and again with no frame while a capture waits for `ready`. Draw nothing. */
    update(): void;
    /** Whether it has all that it asked for, so that the picture would get no better by waiting. */
    ready(): boolean;
    /** Once for each frame that is drawn, before the pipeline. It may draw, into targets of its own. */
    prepare?(): void;
}

/** Draws the stage's scenes to the canvas. */
export interface Pipeline extends Part {
    /** In a capture, this one call gives the finished picture, whatever was drawn before. */
    render(): void;
}

/** The settings that change only the drawing, by their names in the address: `&saturation=0`. */
export class Look {
    constructor(public values: URLSearchParams) {}

    number(name: string, usual: number): number {
        const value = parseFloat(this.values.get(name) ?? "");
        return Number.isFinite(value) ? value : usual;
    }

    /** `name=0` is off. */
    on(name: string, usual = true): boolean {
        return this.number(name, usual ? 1 : 0) !== 0;
    }

    /** As `tint=1,0.9,0.8`. */
    triple(name: string): Triple | undefined {
        const [a, b, c] = (this.values.get(name) ?? "").split(",").map(parseFloat);
        return [a, b, c].every(Number.isFinite) ? [a, b, c] : undefined;
    }
}

/** A direction of the runtime's, in the scene. */
export function direction([east, south, up]: Triple): THREE.Vector3 {
    return new THREE.Vector3(east, up, south);
}

export class Stage {
    readonly opaque = new THREE.Scene();
    /** Drawn after the opaque scene and the sky, with their colour and depth at hand. */
    readonly water = new THREE.Scene();

    /** Either kind may come at any frame. Its matrices are current when parts update. */
    camera: THREE.PerspectiveCamera | THREE.OrthographicCamera = new THREE.PerspectiveCamera();
    /** In the world. Its Y is 0, and its X and Z are multiples of 1024 m. It may jump at any frame. */
    readonly origin = new THREE.Vector3();
    /** What the runtime's windows centre on. */
    readonly focus = new THREE.Vector3();
    /** Levels of detail are measured from here: the eye, or in an orthographic view the focus. */
    readonly lodCentre = new THREE.Vector3();
    /** Of the picture, in pixels. */
    readonly size = new THREE.Vector2(1, 1);
    /** Whether the frame is a capture, which must depend on the scene and the camera alone. */
    capturing = false;
    /** Read it at each update, since it may change. */
    readonly look = new Look(new URLSearchParams(location.search));

    /** The same objects for every material. */
    readonly uniforms = {
        world_origin: { value: this.origin },
        lod_centre: { value: this.lodCentre },
        /** `state.seconds`, carried on between the stream's frames. */
        seconds: { value: 0 },
    };

    /** The drawn ground's height at a place of the scene, once it is known. The terrain supplies this. */
    heightAt: (x: number, z: number) => number | undefined = () => undefined;
    /** Asks for a frame. While the scene stands still none is drawn unasked, so call it when data arrives. */
    invalidate: () => void = () => undefined;
    /** Tells the user. For a failed request: `.catch(stage.fail)`, and ask again at a later update. */
    fail: (error: unknown) => void = console.error;

    private readonly maps = new Map<string, LiveMap>();

    constructor(
        readonly renderer: THREE.WebGLRenderer,
        readonly world: WorldFacts,
        readonly quality: Quality,
        public state: FrameState,
    ) {}

    /** A place of the runtime's, in the scene. */
    local(place: Triple): THREE.Vector3 {
        return direction(place).sub(this.origin);
    }

    /** The streamed map of this name, whether or not it has come yet. src/view/frame_maps.cpp lists them. */
    map(name: string): LiveMap {
        const map = this.maps.get(name) ?? new LiveMap(name);
        this.maps.set(name, map);
        return map;
    }

    eachMap(): IterableIterator<[string, LiveMap]> {
        return this.maps.entries();
    }
}
