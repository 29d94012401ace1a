// Draws a globe as a sphere that turns.
import * as THREE from "three";
import { messageOf } from "../../common/text";
import { Pass } from "../air/pass";
import { showNotice } from "../notice";
import { fitPicture, reportShaderErrors } from "../screen";
import { Refusal } from "../server";
import { Look } from "../stage";
import { type GlobeFacts, PLANET } from "./facts";
import shader from "./globe.glsl";
import { fetchLayer, type Heights, type Layer } from "./layers";

const { clamp, degToRad, radToDeg, euclideanModulo } = THREE.MathUtils;
/** The tangent of half the field of view across the picture's shorter side. */
const LENS = 0.3;
const USUAL_AWAY = 3.9;
const TURN_DEG_S = 4;

function towards(latitude_deg: number, longitude_deg: number): THREE.Vector3 {
    return new THREE.Vector3().setFromSphericalCoords(
        1,
        degToRad(90 - latitude_deg),
        degToRad(longitude_deg),
    );
}

export class GlobeView {
    /** Over this latitude and longitude, so many radii from the centre. */
    readonly eye = { latitude_deg: 0, longitude_deg: 0, away: USUAL_AWAY };
    readonly drawn = { triangles: 1, calls: 1, frames: 0 };
    look = new Look(new URLSearchParams());
    turning = false;
    layer: Layer | undefined;
    private readonly uniforms = {
        layer: new THREE.Uniform<THREE.Texture | null>(null),
        heights: new THREE.Uniform<THREE.Texture | null>(null),
        turn: new THREE.Uniform(new THREE.Matrix3()),
        away: new THREE.Uniform(USUAL_AWAY),
        lens: new THREE.Uniform(new THREE.Vector3()),
        sun: new THREE.Uniform(new THREE.Vector3()),
        radius_m: new THREE.Uniform(1),
        natural: new THREE.Uniform(1),
        cloudy: new THREE.Uniform(1),
    };
    private readonly pass = new Pass([shader], this.uniforms);
    private readonly size = new THREE.Vector2();
    private stale = true;
    private last_ms = 0;
    private asked = 0;

    constructor(
        readonly renderer: THREE.WebGLRenderer,
        readonly globe: GlobeFacts,
        readonly heights: Heights,
    ) {
        this.uniforms.heights.value = heights.texture;
        this.uniforms.radius_m.value = 1000 * globe.radius_km;
        reportShaderErrors(renderer, (error) => this.fail(error));
    }

    start(): void {
        addEventListener("resize", () => this.invalidate());
        requestAnimationFrame((now) => this.tick(now));
    }

    invalidate(): void {
        this.stale = true;
    }

    fail(error: unknown): void {
        if (error instanceof TypeError) {
            showNotice("The studio has stopped answering. Start it again to load other layers.", 8);
            return;
        }
        if (!(error instanceof Refusal)) console.error(error);
        showNotice(messageOf(error), 8);
    }

    async goTo(address: URLSearchParams): Promise<void> {
        this.look = new Look(address);
        const home = this.globe.places.at(0);
        const usual = [clamp(home?.latitude_deg ?? 15, -30, 30), home?.longitude_deg ?? 0, USUAL_AWAY];
        const [latitude_deg, longitude_deg, away] = this.look.triple("camera") ?? usual;
        this.turning = !address.has("camera") && !address.has("wait");
        this.moveTo(latitude_deg, longitude_deg, away);
        await this.showLayer(address.get("layer") ?? PLANET);
    }

    address(): URLSearchParams {
        const address = new URLSearchParams(this.look.values);
        for (const name of ["token", "resume", "wait"]) address.delete(name);
        address.set(
            "camera",
            Object.values(this.eye)
                .map((value) => value.toFixed(2))
                .join(),
        );
        return address;
    }

    moveTo(latitude_deg: number, longitude_deg: number, away = this.eye.away): void {
        this.eye.latitude_deg = clamp(latitude_deg, -89.9, 89.9);
        this.eye.longitude_deg = euclideanModulo(longitude_deg + 180, 360) - 180;
        this.eye.away = clamp(away, 1.25, 12);
        this.stale = true;
    }

    /** The degrees of arc that one CSS pixel covers under the eye. */
    get degreesPerPixel(): number {
        return radToDeg((2 * LENS * (this.eye.away - 1)) / Math.min(innerWidth, innerHeight));
    }

    async showLayer(name: string): Promise<void> {
        const asked = ++this.asked;
        const layer = await fetchLayer(this.globe, name, this.renderer.capabilities.maxTextureSize);
        if (asked !== this.asked) return;
        this.layer?.texture.dispose();
        this.layer = layer;
        this.look.values.set("layer", name);
        this.uniforms.layer.value = layer.texture;
        this.uniforms.natural.value = Number(name === PLANET);
        this.stale = true;
    }

    /** The latitude and longitude at a point of the picture, which runs from −1 to 1 rightwards and upwards. */
    placeAt(right: number, up: number): [number, number] | undefined {
        const { lens, turn, away } = this.uniforms;
        const eye = new THREE.Vector3(0, 0, away.value).applyMatrix3(turn.value);
        const along = new THREE.Vector3(right * lens.value.x, up * lens.value.y, -1).applyMatrix3(turn.value);
        const ray = new THREE.Ray(eye, along.normalize());
        const hit = ray.intersectSphere(new THREE.Sphere(undefined, 1), new THREE.Vector3());
        return hit
            ? [radToDeg(Math.asin(clamp(hit.y, -1, 1))), radToDeg(Math.atan2(hit.x, hit.z))]
            : undefined;
    }

    capture<T>(read: (canvas: HTMLCanvasElement) => T): Promise<T> {
        this.draw();
        return Promise.resolve(read(this.renderer.domElement));
    }

    private tick(now_ms: number): void {
        requestAnimationFrame((next) => this.tick(next));
        const seconds = Math.min((now_ms - this.last_ms) / 1000, 0.25);
        this.last_ms = now_ms;
        if (this.turning) this.moveTo(this.eye.latitude_deg, this.eye.longitude_deg - TURN_DEG_S * seconds);
        if (this.stale && !this.look.values.has("wait")) this.draw();
    }

    private draw(): void {
        const { uniforms, size, look, eye } = this;
        fitPicture(this.renderer, size, look.values, Math.min(devicePixelRatio, 2));
        const pixel = (2 * LENS) / Math.min(size.x, size.y);
        uniforms.lens.value.set((pixel * size.x) / 2, (pixel * size.y) / 2, pixel);
        const back = towards(eye.latitude_deg, eye.longitude_deg);
        uniforms.turn.value.setFromMatrix4(
            new THREE.Matrix4().lookAt(back, new THREE.Vector3(), THREE.Object3D.DEFAULT_UP),
        );
        uniforms.away.value = eye.away;
        // The sun stays over the user's shoulder, on the side that the map's own shading has it.
        uniforms.sun.value.set(-0.62, 0.36, 0.7).normalize().applyMatrix3(uniforms.turn.value);
        uniforms.cloudy.value = Number(look.on("clouds"));
        this.pass.draw(this.renderer, null);
        this.drawn.frames++;
        this.stale = false;
    }
}
