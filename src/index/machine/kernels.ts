import type { instantiate } from '../../../build/core';
import type { Column } from './column';

/** The exports of `assembly/index.ts`. */
export type Core = Awaited<ReturnType<typeof instantiate>>;

export type KernelName = {
  [Name in keyof Core]: Core[Name] extends (...args: never[]) => unknown ? Name : never;
}[keyof Core];

/** Columns and numbers that kernels read as globals, by their names in `assembly/`. */
export type Globals = { [Name in Exclude<keyof Core, KernelName>]?: Column | number };

/** A column stands for its pointer. */
type WithColumns<Args> = {
  [Place in keyof Args]: Args[Place] extends number ? Column | number : Args[Place];
};

export type Arguments<Name extends KernelName> = WithColumns<Parameters<Core[Name]>>;

/** Without `from` and `to`, which the machine supplies. */
export type RangeArguments<Name extends KernelName> =
  Parameters<Core[Name]> extends [number, number, ...infer Rest] ? WithColumns<Rest> : never;

/** An instance has globals of its own, so jobs that share a thread do not disturb each other. */
export function instantiateCore(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  globals: Record<string, number> = {},
): Core {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  for (const [name, value] of Object.entries(globals)) (exports[name] as WebAssembly.Global).value = value;
  return exports as unknown as Core;
}
