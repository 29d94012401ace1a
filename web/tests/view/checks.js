// The list of the view's checks. Each NAME.checks.js in this folder adds to it, and ../view.test.js runs them.
import assert from "node:assert/strict";

export const checks = [];

/**
 * `run(view, t)` gets the open view of ../view_harness.js, on a world of ./worlds.js, and the test's context.
 * Checks share the page, so each leaves it as it was. Only `quick` ones run in CI.
 */
export function check(name, { world = "default", quick = false }, run) {
    checks.push({ name, world, quick, run });
}

export const luminance = ([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b;
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export function deviation(values) {
    const middle = mean(values);
    return Math.sqrt(mean(values.map((value) => (value - middle) ** 2)));
}

export function correlation(ours, theirs) {
    const [a, b] = [mean(ours), mean(theirs)];
    return (
        mean(ours.map((value, k) => (value - a) * (theirs[k] - b))) / (deviation(ours) * deviation(theirs))
    );
}

export function percentile(values, share) {
    return [...values].sort((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

/** Asserts a range, and puts the figure in the test's report. */
export function within(t, what, value, low, high) {
    t.diagnostic(`${what}: ${Number(value.toPrecision(3))}`);
    assert.ok(value >= low && value <= high, `${what} is ${value}, outside ${low} to ${high}`);
}
