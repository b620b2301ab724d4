import type { Lane, LaneJob } from './kernel-lane';

export const LANE_SCRATCH_BYTES = 16 << 10;

/** Gives jobs to lanes. A job starts at once, and one that can be shared gains each lane that falls idle. */
export class Crew {
  #jobsByLane: number[];
  #invitations = new Set<(lane: number) => void>();

  constructor(readonly lanes: readonly Lane[]) {
    this.#jobsByLane = lanes.map(() => 0);
  }

  /** Resolves to the sum of the lanes' results. Even after a failure, all have stopped by then. */
  async run(job: LaneJob, scratchPointer: number, mostLanes: number): Promise<number> {
    const runs: Promise<number>[] = [];
    const join = (lane: number) => {
      if (runs.length >= mostLanes) return;
      const globals = { ...job.globals, laneScratch: scratchPointer + lane * LANE_SCRATCH_BYTES };
      this.#jobsByLane[lane]++;
      runs.push(
        this.lanes[lane].run({ ...job, globals }).finally(() => {
          // A lane stops only when no slice is left.
          this.#invitations.delete(join);
          if (--this.#jobsByLane[lane] === 0) [...this.#invitations].at(0)?.(lane);
        }),
      );
      if (runs.length === mostLanes) this.#invitations.delete(join);
    };
    if (mostLanes > 1) this.#invitations.add(join);
    const fewest = Math.min(...this.#jobsByLane);
    this.#jobsByLane.forEach((jobs, lane) => jobs === fewest && join(lane));

    // Once one run has ended, no more can join.
    await Promise.allSettled(runs.slice(0, 1));
    await Promise.allSettled(runs);
    return (await Promise.all(runs)).reduce((sum, result) => sum + result, 0);
  }
}
