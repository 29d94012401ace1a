/** Undo and redo. */

export interface Step {
    /** The memory that it holds. */
    bytes: number;
    /** Exchanges what it holds with what is there now, and so turns into its own opposite. */
    swap(): void;
}

export class History {
    private done: Step[] = [];
    private undone: Step[] = [];

    /** The cap covers both directions, since a step moves between them and is never copied. */
    constructor(private readonly capBytes = 192 << 20) {}

    get canUndo(): boolean {
        return this.done.length > 0;
    }

    get canRedo(): boolean {
        return this.undone.length > 0;
    }

    /** The oldest steps are forgotten to make room. The newest never is. */
    add(step: Step): void {
        this.undone = [];
        let bytes = this.done.reduce((sum, each) => sum + each.bytes, step.bytes);
        while (bytes > this.capBytes && this.canUndo) bytes -= this.done.shift()?.bytes ?? 0;
        this.done.push(step);
    }

    undo(): void {
        move(this.done, this.undone);
    }

    redo(): void {
        move(this.undone, this.done);
    }

    clear(): void {
        this.done = [];
        this.undone = [];
    }
}

function move(from: Step[], to: Step[]): void {
    const step = from.pop();
    if (!step) return;
    to.push(step);
    step.swap();
}
