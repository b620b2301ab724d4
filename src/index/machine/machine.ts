import type { Task } from '../task';
import { Column, type Values, type ValuesType } from './column';
import { ColumnMemory, MEMORY_LIMIT, OutOfMemory } from './column-memory';
import { Crew, LANE_SCRATCH_BYTES } from './crew';
import { Control, KernelLane, type Lane, type LaneJob } from './kernel-lane';
import {
  instantiateCore,
  type Arguments,
  type Core,
  type Globals,
  type KernelName,
  type RangeArguments,
} from './kernels';

/** Small, so that the optimised code takes over soon and lanes finish together. */
const SLICE = 32_768;
const PROGRESS_INTERVAL_MS = 100;

interface Job<Args> {
  globals?: Globals;
  args: Args;
  task?: Task;
}

interface RangeJob<Args> extends Job<Args> {
  /** The kernel is called with `from` and `to`, in slices of `0..over`. */
  over: number;
  slice?: number;
}

/** Runs the core's kernels over columns: on other workers when memory can be shared, otherwise here. */
export class Machine {
  readonly memory: ColumnMemory;
  /** The most memory that the device can have, as far as that is known. */
  readonly deviceBytes: number;
  #crew: Crew;
  #attached: Promise<unknown>;
  #running = new Set<Promise<unknown>>();

  constructor(
    readonly module: WebAssembly.Module,
    lanes: readonly Lane[] = [],
    { memoryLimit = MEMORY_LIMIT, deviceBytes = Infinity } = {},
  ) {
    this.deviceBytes = deviceBytes;
    this.memory = new ColumnMemory(memoryLimit);
    this.#crew = new Crew(lanes.length > 0 ? lanes : [new KernelLane()]);
    this.#attached = Promise.all(this.#crew.lanes.map((lane) => lane.attach(module, this.memory.wasm)));
  }

  /** Takes no memory until it is first used. The caller must `free` it, or use `withScratch`. */
  allocate<T extends Values>(type: ValuesType<T>, length: number, initially: Column['initially'] = 'zeros') {
    return new Column(type, length, initially);
  }

  /** In place at once and until it is unpinned or freed, for code that cannot wait. */
  allocatePinned<T extends Values>(type: ValuesType<T>, length: number, initially?: Column['initially']) {
    const column = this.allocate(type, length, initially);
    if (!this.memory.pin([column])) throw new OutOfMemory(column.byteLength);
    return column;
  }

  async copyIn<T extends Values>(type: ValuesType<T>, values: ArrayLike<number>): Promise<Column<T>> {
    const column = this.allocate(type, values.length, 'anything');
    await this.hold([column], () => column.values.set(values));
    return column;
  }

  copyOut<T extends Values>(column: Column<T>): Promise<T> {
    return this.hold([column], () => column.values.slice() as T);
  }

  free(...columns: Column[]): void {
    for (const column of columns) this.memory.free(column);
  }

  /** Frees whatever `use` allocates through its argument, however it ends. */
  async withScratch<Result>(use: (scratch: Scratch) => Promise<Result>): Promise<Result> {
    const columns: Column[] = [];
    const adopt = <C extends Column>(column: C) => (columns.push(column), column);
    try {
      return await use({
        allocate: (type, length, initially) => adopt(this.allocate(type, length, initially)),
        copyIn: async (type, values) => adopt(await this.copyIn(type, values)),
      });
    } finally {
      this.free(...columns);
    }
  }

  /** Loads the columns if need be, and keeps their `values` valid while `use` runs. */
  async hold<Result>(columns: readonly Column[], use: () => Result | Promise<Result>): Promise<Result> {
    const distinct = [...new Set(columns)];
    let loaded = this.memory.pin(distinct);
    while (!loaded) {
      if (this.#running.size === 0) throw new OutOfMemory(this.memory.limit);
      await Promise.race(this.#running).catch(() => {});
      loaded = this.memory.pin(distinct);
    }
    try {
      await this.#whileRunning(loaded);
      return await use();
    } finally {
      this.memory.unpin(distinct);
    }
  }

  /** For short calls on this thread, with the globals bound and the columns held. */
  callHere<Result>(
    globals: Globals,
    columns: readonly Column[],
    use: (core: Core) => Result,
  ): Promise<Result> {
    return this.hold([...columnsAmong(Object.values(globals)), ...columns], () =>
      use(instantiateCore(this.module, this.memory.wasm, pointersTo(globals))),
    );
  }

  /** Shares the slices among the idle lanes, in no order. Resolves to the sum of what the calls return. */
  inParallel<Name extends KernelName>(kernel: Name, job: RangeJob<RangeArguments<Name>>): Promise<number> {
    return this.#run(kernel, job, job.over, { count: job.over, slice: job.slice ?? SLICE }, Infinity);
  }

  /** Runs the slices in order on one lane, where the kernel's globals carry over from each to the next. */
  inOrder<Name extends KernelName>(kernel: Name, job: RangeJob<RangeArguments<Name>>): Promise<number> {
    return this.#run(kernel, job, job.over, { count: job.over, slice: job.slice ?? SLICE }, 1);
  }

  /**
   * Calls the kernel on one lane until it calls `finish()`. Each call returns the work done so far, out of
   * about `expected`, and the last call's value is the result.
   */
  untilFinished<Name extends KernelName>(kernel: Name, job: Job<Arguments<Name>> & { expected: number }) {
    return this.#run(kernel, job, job.expected, undefined, 1);
  }

  async #run(
    kernel: KernelName,
    { globals = {}, args, task = {} }: Job<unknown>,
    expected: number,
    range: LaneJob['range'],
    mostLanes: number,
  ): Promise<number> {
    await this.#attached;
    const given = args as unknown[];
    const control = this.allocate(Uint32Array, Control.length);
    const scratch = this.allocate(Uint8Array, this.#crew.lanes.length * LANE_SCRATCH_BYTES, 'anything');
    const columns = columnsAmong([...Object.values(globals), ...given]);
    const slices = range ? Math.ceil(range.count / range.slice) : 1;
    try {
      return await this.hold([control, scratch, ...columns], async () => {
        task.signal?.throwIfAborted();
        const job = {
          kernel,
          globals: pointersTo(globals),
          args: given.map(pointerTo),
          range,
          controlPointer: pointerTo(control),
        };
        const work = this.#crew.run(job, pointerTo(scratch), Math.min(mostLanes, slices));
        return watched(this.#whileRunning(work), control.values, expected, task);
      });
    } finally {
      this.free(control, scratch);
    }
  }

  /** Whoever is short of memory waits for this work, and one turn more, by when its columns are unpinned. */
  #whileRunning<Result>(work: Promise<Result>): Promise<Result> {
    const over: Promise<unknown> = Promise.allSettled([work])
      .then(() => new Promise((resume) => setTimeout(resume)))
      .then(() => this.#running.delete(over));
    this.#running.add(over);
    return work;
  }
}

export type Scratch = Pick<Machine, 'allocate' | 'copyIn'>;

function columnsAmong(values: unknown[]): Column[] {
  return values.filter((value) => value instanceof Column);
}

function pointersTo(globals: Globals): Record<string, number> {
  return Object.fromEntries(Object.entries(globals).map(([name, value]) => [name, pointerTo(value)]));
}

function pointerTo(value: unknown): number {
  return value instanceof Column ? value.values.byteOffset : (value as number);
}

async function watched(work: Promise<number>, control: Uint32Array, expected: number, task: Task) {
  const stop = () => Atomics.store(control, Control.stopped, 1);
  const report = () => task.onProgress?.(Math.min(1, Atomics.load(control, Control.workDone) / expected));
  const timer = task.onProgress && setInterval(report, PROGRESS_INTERVAL_MS);
  task.signal?.addEventListener('abort', stop);
  try {
    const result = await work;
    task.signal?.throwIfAborted();
    return result;
  } finally {
    clearInterval(timer);
    task.signal?.removeEventListener('abort', stop);
  }
}
