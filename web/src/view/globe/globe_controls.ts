// The controls that lie over a globe, and turning it by hand.
import { el, isTyping, setText } from "../../common/dom";
import { capitalised } from "../../common/text";
import { pictureButtons } from "../controls/picture";
import { field, menu, section, titleBar } from "../controls/widgets";
import { PLANET } from "./facts";
import type { GlobeView } from "./globe_view";

const KEYS: Partial<Record<string, [north: number, east: number, nearer: number]>> = {
    ArrowUp: [1, 0, 0],
    ArrowDown: [-1, 0, 0],
    ArrowLeft: [0, -1, 0],
    ArrowRight: [0, 1, 0],
    "+": [0, 0, 1],
    "=": [0, 0, 1],
    "-": [0, 0, -1],
};

function steer(view: GlobeView): void {
    const canvas = view.renderer.domElement;
    const move = (north_px: number, east_px: number, nearer: number): void => {
        const { eye, degreesPerPixel } = view;
        const parallel = Math.max(Math.cos((eye.latitude_deg * Math.PI) / 180), 0.3);
        view.turning = false;
        view.moveTo(
            eye.latitude_deg + north_px * degreesPerPixel,
            eye.longitude_deg + (east_px * degreesPerPixel) / parallel,
            1 + (eye.away - 1) * Math.exp(-0.15 * nearer),
        );
    };
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
        if (canvas.hasPointerCapture(event.pointerId)) move(event.movementY, -event.movementX, 0);
    });
    canvas.addEventListener("wheel", (event) => move(0, 0, -event.deltaY / (event.deltaMode ? 3 : 100)), {
        passive: true,
    });
    addEventListener("keydown", (event) => {
        const step = KEYS[event.key];
        if (step && !isTyping(event.target) && !event.ctrlKey && !event.metaKey)
            move(40 * step[0], 40 * step[1], step[2]);
    });
}

function layerControls(view: GlobeView, key: HTMLCanvasElement): HTMLElement {
    const showKey = (): void => {
        const picture = view.layer?.key;
        key.hidden = !picture;
        if (!picture) return;
        Object.assign(key, { width: picture.width, height: picture.height });
        key.getContext("2d")?.drawImage(picture, 0, 0);
    };
    const maps = view.globe.layers.filter((name) => name !== PLANET);
    const layers = menu(
        [
            [PLANET, "The planet"],
            ...maps.map((name): [string, string] => [name, capitalised(name.replaceAll("_", " "))]),
        ],
        (name) => void view.showLayer(name).then(showKey, (error: unknown) => view.fail(error)),
    );
    layers.value = view.look.values.get("layer") ?? PLANET;
    showKey();

    const clouds = el("input", { type: "checkbox", checked: view.look.on("clouds") });
    clouds.addEventListener("change", () => {
        view.look.values.set("clouds", clouds.checked ? "1" : "0");
        view.invalidate();
    });
    const turn = el("button", { on: { click: () => (view.turning = !view.turning) } }, "Turn or stop");
    return section(
        "Layer",
        field("Show", layers),
        el("div", { class: "row" }, el("label", { class: "row" }, clouds, "Clouds"), turn),
    );
}

function placeControls(view: GlobeView): HTMLElement | undefined {
    const { places } = view.globe;
    if (places.length === 0) return undefined;
    const command = el("code", { class: "muted" });
    const choose = (index: string): void => {
        if (index === "") return;
        const { latitude_deg, longitude_deg, extent_km } = places[Number(index)];
        view.turning = false;
        view.moveTo(latitude_deg, longitude_deg, 2);
        setText(
            command,
            `thalweg generate manifest.json --at ${latitude_deg} ${longitude_deg} --extent ${extent_km}`,
        );
    };
    const options = places.map(({ name }, index): [string, string] => [String(index), name]);
    return section("Places", field("Go to", menu([["", "Choose"], ...options], choose)), command);
}

export function addGlobeControls(view: GlobeView): void {
    const key = el("canvas", { class: "key floating", role: "img", "aria-label": "The layer's key" });
    const place = el("span", { class: "place" });
    document.body.append(
        titleBar(view.globe.name),
        el(
            "aside",
            { class: "panel floating", "aria-label": "Globe" },
            layerControls(view, key),
            placeControls(view),
            section(
                "Picture",
                pictureButtons(
                    view,
                    () => view.globe.name,
                    (error) => view.fail(error),
                ),
            ),
        ),
        key,
        el(
            "footer",
            { class: "status floating muted" },
            place,
            "Drag or use the arrows to turn · scroll to zoom",
        ),
    );
    steer(view);
    view.renderer.domElement.addEventListener("pointermove", ({ clientX, clientY }) => {
        const at = view.placeAt((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
        setText(
            place,
            at ? `${at[0].toFixed(2)}°, ${at[1].toFixed(2)}°, ${view.heights.at(...at).toFixed(0)} m` : "",
        );
    });
}
