// The panel's section for giving sand, soil or grass a set of pictures.
import { el, setText } from "../../common/dom";
import { capitalised, messageOf } from "../../common/text";
import { field, menu, section } from "../controls/widgets";
import { post, type Query } from "../server";
import type { WorldView } from "../world_view";
import { type MapName, MAPS, namedFlipped, sortFiles } from "./texture_files";
import { type Layer, LAYERS, Textures } from "./textures";

const HINT =
    "Choose one photograph, or a set's colour, normal, roughness, occlusion and height maps together.";

type Files = Partial<Record<MapName, File>>;

export class TextureControls {
    readonly element: HTMLElement;
    private layer: Layer = "grass";
    /** This page's last choice for each layer, which a flip sends again. */
    private readonly given = new Map<Layer, { maps: Files; flipped: boolean }>();
    private readonly picker = el("input", {
        type: "file",
        multiple: true,
        hidden: true,
        accept: ".png,.jpg,.jpeg,.webp,.tif,.tiff",
        "aria-label": "Pictures",
    });
    private readonly tile = el("input", { type: "range", min: 0.25, max: 8, step: 0.25 });
    private readonly own = el("input", { type: "range", min: 0, max: 1, step: 0.05 });
    private readonly flip = el("input", { type: "checkbox" });
    private readonly flipRow = el("label", {}, this.flip, " The normals' green points down");
    private readonly remove = el("button", { on: { click: () => this.send("clear", {}) } }, "Remove");
    private readonly rows = [field("Size", this.tile), field("Its colour", this.own), this.remove];
    private readonly said = el("p", { class: "muted", role: "status" });
    private readonly textures: Textures | undefined;
    /** What the controls were last set from. */
    private shown = "";

    constructor(private readonly view: WorldView) {
        this.textures = view.parts.find((part) => part instanceof Textures);
        const layers = menu(
            LAYERS.map((layer) => [layer, capitalised(layer)]),
            (layer) => {
                this.layer = layer as Layer;
                setText(this.said, "");
            },
        );
        layers.value = this.layer;
        this.picker.addEventListener("change", () => this.choose());
        this.flip.addEventListener("change", () =>
            this.upload(this.given.get(this.layer)?.maps ?? {}, this.flip.checked),
        );
        this.tile.addEventListener("change", () => this.send("set", { tile_m: this.tile.value }));
        this.own.addEventListener("change", () => this.send("set", { own: this.own.value }));
        const choose = el(
            "button",
            { title: HINT, on: { click: () => this.picker.click() } },
            "Choose pictures…",
        );
        const [size, colour] = this.rows;
        const buttons = el("div", { class: "row" }, choose, this.remove, this.picker);
        this.element = section(
            "Textures",
            field("Ground", layers),
            buttons,
            size,
            colour,
            this.flipRow,
            this.said,
        );
    }

    show(): void {
        const [set, given] = [this.textures?.sets[this.layer], this.given.get(this.layer)];
        this.said.hidden = !this.said.textContent;
        this.flipRow.hidden = !set || !given?.maps.normal;
        for (const row of this.rows) row.hidden = !set;
        const now = JSON.stringify([this.layer, set]);
        if (!set || now === this.shown) return;
        this.shown = now;
        this.tile.value = String(set.tile_m);
        this.tile.title = `${set.tile_m} m`;
        this.own.value = String(set.own);
        this.flip.checked = given?.flipped ?? false;
    }

    private choose(): void {
        const files = [...(this.picker.files ?? [])];
        this.picker.value = "";
        if (files.length === 0) return;
        try {
            const maps = sortFiles(files);
            this.upload(maps, namedFlipped(maps.normal?.name ?? ""));
        } catch (error) {
            setText(this.said, messageOf(error));
        }
    }

    private upload(maps: Files, flipped: boolean): void {
        const { layer } = this;
        const files = MAPS.flatMap((map) => (maps[map] ? [{ map, file: maps[map] }] : []));
        const lengths = Object.fromEntries(files.map(({ map, file }) => [map, file.size]));
        setText(this.said, "Packing…");
        this.send(
            "set",
            { ...lengths, flip: Number(flipped) },
            new Blob(files.map(({ file }) => file)),
            () => {
                this.given.set(layer, { maps, flipped });
                setText(this.said, `${capitalised(layer)} has: ${files.map(({ map }) => map).join(", ")}.`);
            },
        );
    }

    private send(route: string, query: Query, body?: Blob, done = (): void => setText(this.said, "")): void {
        post(`textures/${route}`, { layer: this.layer, ...query }, body).then(
            () => {
                done();
                this.textures?.refresh();
                this.view.wake();
            },
            (error: unknown) => setText(this.said, capitalised(messageOf(error))),
        );
    }
}
