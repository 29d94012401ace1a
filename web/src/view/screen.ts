// The canvas and its WebGL2 context.
import * as THREE from "three";
import { el } from "../common/dom";
import { showNotice } from "./notice";

const MOST_SIDE_PX = 8192;

/** After a lost context the page loads again, at the address that `resume` gives. The runtime has the rest. */
export function openScreen(resume: () => URLSearchParams): THREE.WebGLRenderer {
    const canvas = el("canvas", { tabindex: 0, role: "img", "aria-label": "The world, in 3D" });
    const context = canvas.getContext("webgl2", {
        alpha: false,
        antialias: false,
        depth: false,
        powerPreference: "high-performance",
    });
    if (!context?.getExtension("EXT_color_buffer_float")) {
        throw new Error(
            "The 3D view needs WebGL2 with floating-point targets, which this browser does not offer. " +
                "Switch on its hardware acceleration, or try a current Chrome, Edge, Firefox or Safari.",
        );
    }
    canvas.addEventListener("webglcontextlost", (event) => {
        event.preventDefault();
        showNotice(
            "The graphics driver was reset. The view goes on when it is back; a lower quality may help.",
        );
    });
    canvas.addEventListener("webglcontextrestored", () => reload(resume()));
    document.body.prepend(canvas);
    return new THREE.WebGLRenderer({ canvas, context, depth: false, reversedDepthBuffer: true });
}

/** Loads the page again, and leaves the runtime's scene as it is. */
export function reload(address: URLSearchParams): void {
    address.set("resume", "");
    location.replace(`?${address.toString()}`);
}

/** Gives the picture, and `size`, the address's size, or else the window's at this density. */
export function fitPicture(
    renderer: THREE.WebGLRenderer,
    size: THREE.Vector2,
    address: URLSearchParams,
    density: number,
): void {
    const named = /^(\d+)x(\d+)$/.exec(address.get("size") ?? "");
    const [width, height] = (named?.slice(1) ?? [innerWidth * density, innerHeight * density]).map((side) =>
        Math.min(Math.max(Math.round(Number(side)), 1), MOST_SIDE_PX),
    );
    if (width === size.x && height === size.y) return;
    size.set(width, height);
    renderer.setSize(width, height, false);
}

export function reportShaderErrors(renderer: THREE.WebGLRenderer, fail: (error: Error) => void): void {
    renderer.debug.onShaderError = (gl, program, vertex, fragment) => {
        const logs = [
            gl.getProgramInfoLog(program),
            gl.getShaderInfoLog(vertex),
            gl.getShaderInfoLog(fragment),
        ];
        fail(new Error(`This graphics driver refused a shader: ${logs.join(" ")}`));
    };
}
