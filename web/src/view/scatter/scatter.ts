// The runtime's rocks, trees and shrubs. See docs/viewer-scatter.md.
import type { Ground } from "../ground/ground";
import type { Part, Stage } from "../stage";
import { Plants } from "./plants";
import { Ranges } from "./ranges";
import { Rocks } from "./rocks";
import { Season } from "./season";
import { Seats } from "./seats";

export class Scatter implements Part {
    readonly ranges: Ranges;
    readonly seats: Seats;
    readonly rocks: Rocks;
    readonly plants: Plants;
    private readonly season: Season;

    constructor(
        private readonly stage: Stage,
        private readonly ground: Ground,
    ) {
        this.ranges = new Ranges(stage);
        this.season = new Season(stage);
        this.seats = new Seats(stage, ground, this.ranges, this.season);
        this.rocks = new Rocks(stage, ground, this.seats, this.ranges);
        this.plants = new Plants(stage, ground, this.seats, this.ranges, this.season);
    }

    update(): void {
        this.season.update();
        this.ranges.update();
        // The ground comes first, since it says which tiles are in view.
        if (this.season.paths === undefined || this.ground.levels.horizon === 0) return;
        if (this.stage.capturing && !(this.season.current && this.ground.ready())) return;
        this.rocks.update(this.season.paths);
        this.plants.update(this.season.paths);
    }

    ready(): boolean {
        return this.season.current && this.rocks.ready() && this.plants.ready();
    }

    prepare(): void {
        const { seats, rocks, plants } = this;
        seats.count = 0;
        rocks.choose();
        const rockCount = seats.count;
        plants.choose();
        seats.draw(rockCount);
        plants.draw();
    }
}
