/** From 0 to before `period`, for a negative value too. */
export const modulo = (value: number, period: number) => ((value % period) + period) % period;
export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
