export interface RelayedHead {
  /** 0 for a redirect that was not followed, and for an answer that may not be read. */
  status: number;
  headers: [string, string][];
}

/** One request, made in a worker on its page's behalf. Ending the worker ends it. */
export class Relay {
  #body: ReadableStreamDefaultReader<Uint8Array> | undefined;

  async start(url: string, init: RequestInit): Promise<RelayedHead> {
    const { status, headers, body } = await fetch(url, {
      ...init,
      referrerPolicy: 'no-referrer',
      cache: 'no-store',
    });
    this.#body = body?.getReader();
    return { status, headers: [...headers] };
  }

  /** Undefined at the end. */
  async read(): Promise<Uint8Array | undefined> {
    return (await this.#body?.read())?.value;
  }
}
