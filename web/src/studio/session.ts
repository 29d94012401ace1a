/** The open project: the page's copy of it, kept in step with the server's, and its history. */

import * as api from "./api";
import { History } from "./history";
import { ask, report, toast } from "./notices";
import { Sheet } from "./sheet";
import { Signal } from "./signal";

export type Sheets = Record<api.SheetName, Sheet>;

const SHEET_NAMES: api.SheetName[] = ["classes", "overlay"];
const RECONNECT_MS = 1500;

export async function readSheets(project: api.Project): Promise<Sheets | undefined> {
    if (project.source !== "painting") return undefined;
    const [classes, overlay] = await Promise.all([
        api.readSheet("classes", project),
        project.hasOverlay ? api.readSheet("overlay", project) : undefined,
    ]);
    const sheet = (pixels?: Uint8Array) => new Sheet(project.width, project.height, project.wraps, pixels);
    return { classes: sheet(classes), overlay: sheet(overlay) };
}

/** The change that would put back what the file states now. */
function opposite(project: api.Project, { file, path }: api.Change): api.Change {
    if (file === "manifest") {
        const key = path.join(".");
        return { file, path, value: project.given.includes(key) ? project.settings[key] : undefined };
    }
    const { given, groups, name, color } = (file === "legend" ? project.classes : project.marks)[
        Number(path[1])
    ];
    const key = path.slice(2).join(".");
    if (!groups.includes(key)) return { file, path, value: ({ ...given, name, color } as api.Given)[key] };
    const members = Object.entries(given).filter(([member]) => member.startsWith(`${key}.`));
    const value = Object.fromEntries(members.map(([member, each]) => [member.slice(key.length + 1), each]));
    return { file, path, value };
}

export class Session {
    readonly project: Signal<api.Project>;
    /** Only a painting has them. */
    readonly sheets: Signal<Sheets | undefined>;
    readonly status = new Signal<api.Status | undefined>(undefined);
    readonly online = new Signal(true);
    /** Changes when the history does, and when the server has answered for some paint. */
    readonly activity = new Signal(0);
    /** Changes when the project has been read again, perhaps from a server that counts from the start. */
    readonly readings = new Signal(0);
    readonly history = new History();
    /** The latest edit that the server is known to have. */
    revision = 0;
    private sending = 0;
    /** Tiles that were painted as the server went away. */
    private readonly unsent = { classes: new Set<number>(), overlay: new Set<number>() };
    private stopListening = () => {};
    private retry = 0;
    private reading = Promise.resolve();

    constructor(
        project: api.Project,
        sheets: Sheets | undefined,
        readonly declarations: api.Declarations,
        /** The server's revision when `project` was read. */
        private readonly openedAt: number,
    ) {
        this.project = new Signal(project);
        this.sheets = new Signal(sheets);
        this.listen();
        addEventListener("beforeunload", (event) => {
            if (this.aheadOfServer) event.preventDefault();
        });
    }

    get aheadOfServer(): boolean {
        return this.sending + this.unsent.classes.size + this.unsent.overlay.size > 0;
    }

    /** Makes all that was painted since the last call one step of the history, and sends it. */
    finishStroke(name: api.SheetName, sheet: Sheet): void {
        const tiles = sheet.finishStroke();
        if (tiles.size > 0 && sheet === this.sheets.value?.[name]) {
            const send = () => void this.send(name, sheet, [...tiles.keys()]);
            this.history.add({
                bytes: [...tiles.values()].reduce((sum, pixels) => sum + pixels.length, 0),
                swap: () => {
                    sheet.swap(tiles);
                    send();
                },
            });
            send();
        }
        this.activity.value++;
    }

    /** Changes settings as one step of the history, under the name `what`. A refusal is thrown. */
    async edit(what: string, changes: api.Change[]): Promise<void> {
        let held = changes.map((change) => opposite(this.project.value, change)).reverse();
        let other = changes;
        await this.adopt(await api.edit(changes));
        this.history.add({
            bytes: 0,
            swap: () => {
                toast(`${held === changes ? "Redid" : "Undid"} the change of ${what}.`);
                report(api.edit(held).then((state) => this.adopt(state)));
                [held, other] = [other, held];
            },
        });
        this.activity.value++;
    }

    undo(): void {
        if (this.online.value) this.history.undo();
        this.activity.value++;
    }

    redo(): void {
        if (this.online.value) this.history.redo();
        this.activity.value++;
    }

    /** False if the user chose not to, over a file that has changed on disk. */
    async save(overwrite = false): Promise<boolean> {
        try {
            (await api.save(overwrite)).notes.forEach((note) => toast(note));
            return true;
        } catch (error) {
            if (!(error instanceof api.ApiError) || error.status !== 409) throw error;
            const [take, keep] = ["Drop my changes", "Overwrite"];
            const text = `Another program has changed ${error.files.join(", ")} since the studio read it.`;
            const answer = await ask("Changed on disk", text, [take, keep]);
            if (answer === take) await this.revert();
            return answer === keep && this.save(true);
        }
    }

    async revert(): Promise<void> {
        await api.revert();
        this.history.clear();
        await this.readAgain();
    }

    /** It tries again by itself: a new server refuses the old token, and that ends a browser's own retries. */
    goOffline(): void {
        this.online.value = false;
        this.stopListening();
        clearTimeout(this.retry);
        this.retry = setTimeout(() => this.listen(), RECONNECT_MS);
    }

    /** Takes the server's answer to an edit. */
    async adopt({ project }: api.State): Promise<void> {
        if (project?.epoch !== this.project.value.epoch) return this.readAgain();
        for (const sheet of Object.values(this.sheets.value ?? {})) sheet.wraps = project.wraps;
        this.project.value = project;
    }

    private async send(name: api.SheetName, sheet: Sheet, tiles: number[], project = this.project.value) {
        this.sending++;
        try {
            const rects = tiles.map((tile) => sheet.rectOf(tile));
            const { revision } = await api.writeSheet(name, project, sheet.pixels, rects);
            this.revision = Math.max(this.revision, revision);
        } catch (error) {
            if (error instanceof api.ApiError && error.status === 0) {
                for (const tile of tiles) this.unsent[name].add(tile);
                this.goOffline();
            } else {
                toast(error);
                report(this.readAgain());
            }
        }
        this.sending--;
        this.activity.value++;
    }

    private listen(): void {
        this.stopListening = api.watch(
            (status) => this.hear(status),
            () => this.goOffline(),
        );
    }

    private hear(status: api.Status): void {
        const before = this.status.value?.revision ?? this.openedAt;
        const returned = !this.online.value;
        this.revision = returned ? status.revision : Math.max(this.revision, status.revision);
        this.online.value = true;
        this.status.value = status;
        const overtaken = status.revision !== before && api.changedElsewhere(status);
        if (returned || overtaken) report(this.readAgain());
    }

    private readAgain(): Promise<void> {
        const read = async () => {
            const { project } = await api.state();
            const old = this.project.value;
            if (project?.folder !== old.folder || project.source !== old.source) return location.reload();
            await this.sendUnsent(project);
            const [mine, theirs] = [this.sheets.value, await readSheets(project)];
            const kept = mine && theirs && SHEET_NAMES.every((name) => mine[name].equals(theirs[name]));
            // The history speaks of classes and marks by their places in the lists.
            const shortened =
                project.classes.length < old.classes.length || project.marks.length < old.marks.length;
            if (!kept || shortened) this.history.clear();
            if (!kept) this.sheets.value = theirs;
            this.project.value = project;
            this.readings.value++;
            this.activity.value++;
        };
        return (this.reading = this.reading.then(read, read));
    }

    private async sendUnsent(project: api.Project): Promise<void> {
        for (const name of SHEET_NAMES) {
            const [sheet, tiles] = [this.sheets.value?.[name], [...this.unsent[name]]];
            this.unsent[name].clear();
            if (tiles.length > 0 && sheet?.width === project.width && sheet.height === project.height)
                await this.send(name, sheet, tiles, project);
        }
    }
}
