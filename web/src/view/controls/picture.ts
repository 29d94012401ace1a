import { el } from "../../common/dom";
import { capitalised } from "../../common/text";
import { showNotice } from "../notice";
import { QUALITIES } from "../quality";
import { reload } from "../screen";
import type { WorldView } from "../world_view";
import { airSliders } from "./air";
import { field, menu, section } from "./widgets";

type View = Pick<WorldView, "address" | "capture">;

async function save(view: View, name: string): Promise<void> {
    const picture = await view.capture((canvas) => new Promise<Blob | null>((made) => canvas.toBlob(made)));
    if (!picture) throw new Error("The browser could not make a PNG of this size. Try a smaller window.");
    const href = URL.createObjectURL(picture);
    el("a", { href, download: `${name}.png` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copyLink(view: View): Promise<void> {
    history.replaceState(null, "", `?${view.address().toString().replaceAll("%2C", ",")}`);
    await navigator.clipboard.writeText(location.href);
    showNotice("Copied the link to this picture.", 3);
}

export function pictureButtons(view: View, name: () => string, fail: (error: unknown) => void): HTMLElement {
    return el(
        "div",
        { class: "row" },
        el(
            "button",
            { class: "primary", on: { click: () => void save(view, name()).catch(fail) } },
            "Save picture",
        ),
        el("button", { on: { click: () => void copyLink(view).catch(fail) } }, "Copy link"),
    );
}

export function pictureControls(view: WorldView): HTMLElement {
    const quality = menu(
        QUALITIES.map((name) => [name, capitalised(name)]),
        (name) => {
            const address = view.address();
            address.set("quality", name);
            reload(address);
        },
    );
    quality.value = view.stage.quality;
    const name = (): string => {
        const { world, state } = view.stage;
        return `${world.name} ${state.date} ${state.weather.preset}`;
    };
    return section(
        "Picture",
        field("Quality", quality),
        ...airSliders(view),
        pictureButtons(view, name, view.stage.fail),
    );
}
