// What a matcher may ask besides the call itself. The hook answers from files, and a replay from the record.

/** All that one guard remembers within one session: a set of names. */
export interface Memory {
  names(): string[];
  set(name: string): void;
  /** Whether it was set. */
  clear(name: string): boolean;
}

/** The disk before a call runs. A replay has only the record. */
export interface Present {
  exists(file: string): boolean;
  /** Empty for a file that cannot be read. */
  textOf(file: string): string;
  branchIn(folder: string): string | undefined;
}
