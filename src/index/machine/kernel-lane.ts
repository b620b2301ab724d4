import { checkpoint } from '../task';
import { instantiateCore, type KernelName } from './kernels';

/** Places in the words through which the lanes on one job, and the machine, hear of each other. */
export const Control = { nextSlice: 0, stopped: 1, workDone: 2, length: 3 } as const;

export interface LaneJob {
  kernel: KernelName;
  globals: Record<string, number>;
  args: unknown[];
  /** Without a range, the kernel is called until it says that it has finished. */
  range?: { count: number; slice: number };
  controlPointer: number;
}

/** What the machine needs of a `KernelLane`, here or behind Comlink. */
export interface Lane {
  attach(module: WebAssembly.Module, memory: WebAssembly.Memory): void | Promise<void>;
  run(job: LaneJob): Promise<number>;
}

/**
 * Runs kernels on one thread, in short calls: V8 cannot optimise a WebAssembly call that is already
 * running, and the gaps are where progress and cancellation happen.
 */
export class KernelLane implements Lane {
  #module!: WebAssembly.Module;
  #memory!: WebAssembly.Memory;

  attach(module: WebAssembly.Module, memory: WebAssembly.Memory): void {
    this.#module = module;
    this.#memory = memory;
  }

  async run({ kernel, globals, args, range, controlPointer }: LaneJob): Promise<number> {
    // Growing by nothing makes this thread see what another has grown.
    this.#memory.grow(0);
    const core = instantiateCore(this.#module, this.#memory, globals);
    const call = core[kernel] as (...args: unknown[]) => number | undefined;
    const control = new Uint32Array(this.#memory.buffer, controlPointer, Control.length);

    let result = 0;
    while (!core.finished.value && !Atomics.load(control, Control.stopped)) {
      if (range) {
        const from = Atomics.add(control, Control.nextSlice, 1) * range.slice;
        if (from >= range.count) break;
        const to = Math.min(range.count, from + range.slice);
        result += call(from, to, ...args) ?? 0;
        Atomics.add(control, Control.workDone, to - from);
      } else {
        result = call(...args) ?? 0;
        Atomics.store(control, Control.workDone, result);
      }
      await checkpoint({});
    }
    return result;
  }
}
