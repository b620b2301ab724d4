export interface ClassesNamedArgs {
  /** Qualified or simple. */
  names: string[];
}

/** For each name, the classes that have it: a name can repeat across packages and loaders. */
export type ClassesNamed = { className: string; address: string }[][];
