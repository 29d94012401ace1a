import { Vector3 } from "three";

/** Random numbers for growing shapes. Equal seeds give equal shapes. */
export class Dice {
    private count: number;

    constructor(seed: number) {
        this.count = Math.imul(seed + 1, 0x632be5ab);
    }

    /** From 0 to before 1. */
    unit(): number {
        let bits = (this.count = (this.count + 0x9e3779b9) | 0);
        bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
        bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
        return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
    }

    between(low: number, high: number): number {
        return low + (high - low) * this.unit();
    }

    about(spread: number): number {
        return this.between(-spread, spread);
    }

    /** Of this length, in any direction. */
    way(length = 1): Vector3 {
        const up = this.about(1);
        return level(this.about(Math.PI), Math.sqrt(1 - up * up))
            .setY(up)
            .multiplyScalar(length);
    }
}

export function level(angle: number, length = 1): Vector3 {
    return new Vector3(length * Math.cos(angle), 0, length * Math.sin(angle));
}
