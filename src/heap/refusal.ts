/** An error written for a person: it names the cause and says what to do next. */
export class Refusal extends Error {
  override name = 'Refusal';
}

/** The question reads field values, and the dump was reopened from its index alone. */
export class FileNeeded extends Refusal {
  override name = 'FileNeeded';

  constructor() {
    super(
      'This reads values from the dump file, and only its index is open. Allow access to the file and ask again.',
    );
  }
}

// An error loses its class on the way out of a worker, and keeps its name.
export const isFileNeeded = (error: unknown): error is Error =>
  error instanceof Error && error.name === 'FileNeeded';
export const isRefusal = (error: unknown): error is Error =>
  isFileNeeded(error) || (error instanceof Error && error.name === 'Refusal');
