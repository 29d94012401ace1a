/** A value that tells its watchers when it changes. Watchers live as long as the page. */
export class Signal<T> {
    private readonly watchers: (() => void)[] = [];

    constructor(private current: T) {}

    get value(): T {
        return this.current;
    }

    set value(next: T) {
        if (next === this.current) return;
        this.current = next;
        for (const watcher of this.watchers) watcher();
    }

    onChange(watcher: () => void): void {
        this.watchers.push(watcher);
    }
}

/** Calls `show` now, and again when any of the signals changes. */
export function follow(signals: Pick<Signal<unknown>, "onChange">[], show: () => void): void {
    for (const signal of signals) signal.onChange(show);
    show();
}

export const toggle = (signal: Signal<boolean>) => (signal.value = !signal.value);
