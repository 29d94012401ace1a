import { el } from "../../common/dom";
import { showNotice } from "../notice";
import { QUALITIES } from "../quality";
import { reload } from "../screen";
import type { WorldView } from "../world_view";
import { capitalised, field, menu, section } from "./widgets";

async function save(view: WorldView): Promise<void> {
    const { world, state } = view.stage;
    const picture = await view.capture((canvas) => new Promise<Blob | null>((made) => canvas.toBlob(made)));
    if (!picture) throw new Error("The browser could not make a PNG of this size. Try a smaller window.");
    const href = URL.createObjectURL(picture);
    el("a", { href, download: `${world.name} ${state.date} ${state.weather.preset}.png` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copyLink(view: WorldView): Promise<void> {
    history.replaceState(null, "", `?${view.address().toString().replaceAll("%2C", ",")}`);
    await navigator.clipboard.writeText(location.href);
    showNotice("Copied the link to this camera, hour and weather.", 3);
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
    const button = (label: string, act: typeof save, kind = ""): HTMLElement =>
        el("button", { class: kind, on: { click: () => void act(view).catch(view.stage.fail) } }, label);
    return section(
        "Picture",
        field("Quality", quality),
        el("div", { class: "row" }, button("Save picture", save, "primary"), button("Copy link", copyLink)),
    );
}
