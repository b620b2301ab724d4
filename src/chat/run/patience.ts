import { ModelFailure } from '../models/failures';
import type { ModelClient, ModelInfo, ModelRequest, Piece } from '../models/model';

export interface Patience {
  /** For the first piece. A local server may be loading the model, and then reading a long prompt on a CPU. */
  firstSeconds: number;
  /** Between pieces. Ollama sends nothing while a model writes a tool call. */
  nextSeconds: number;
  /** The waits after a rate limit that names none. */
  backOffSeconds: number[];
  /** A server that asks for a longer wait is left to the person. */
  longestWaitSeconds: number;
}

export const PATIENCE: Patience = {
  firstSeconds: 300,
  nextSeconds: 90,
  backOffSeconds: [3, 10],
  longestWaitSeconds: 30,
};

/** A model's turn, which fails if the server falls silent. */
export async function* streamWithin(
  { firstSeconds, nextSeconds }: Patience,
  client: ModelClient,
  request: ModelRequest,
  signal: AbortSignal,
): AsyncGenerator<Piece> {
  const own = new AbortController();
  const giveUpIn = (seconds: number) => {
    const message = `The model stalled: it sent nothing for ${seconds} seconds. Try again, or choose a smaller model.`;
    return setTimeout(() => own.abort(new ModelFailure('stalled', message)), seconds * 1000);
  };
  let timer = giveUpIn(firstSeconds);
  try {
    for await (const piece of client.stream(request, AbortSignal.any([signal, own.signal]))) {
      clearTimeout(timer);
      timer = giveUpIn(nextSeconds);
      yield piece;
    }
  } finally {
    clearTimeout(timer);
    // Frees the request, however the stream ended.
    own.abort();
  }
}

export async function describeWithin(
  client: ModelClient,
  model: ModelInfo,
  signal: AbortSignal,
): Promise<ModelInfo> {
  const timeout = AbortSignal.timeout(PATIENCE.nextSeconds * 1000);
  try {
    return await client.describe(model, AbortSignal.any([signal, timeout]));
  } catch (error) {
    if (!timeout.aborted) throw error;
    throw new ModelFailure(
      'stalled',
      'The server took the request and never answered. Restart it, and try again.',
    );
  }
}

/** How long to wait before asking again, or undefined if asking again would not help. */
export function waitAfter(failure: ModelFailure, waits: number, patience: Patience): number | undefined {
  if (!['rate-limit', 'busy'].includes(failure.code) || waits >= patience.backOffSeconds.length)
    return undefined;
  const seconds = failure.retryAfterSeconds ?? patience.backOffSeconds[waits];
  return seconds <= patience.longestWaitSeconds ? seconds : undefined;
}
