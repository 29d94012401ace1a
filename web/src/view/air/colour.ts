// Linear Rec. 709, held in vectors.
import { Vector3 } from "three";
import type { Triple } from "../state";

export const vector = (triple: Triple): Vector3 => new Vector3(...triple);
export const luminance = (colour: Vector3): number =>
    0.2126 * colour.x + 0.7152 * colour.y + 0.0722 * colour.z;
