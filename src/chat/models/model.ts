import { isRecord } from '../../investigation/fields';

/** Where a model is served. */
export interface Server {
  provider: ProviderName;
  /** Without a slash at the end. */
  url: string;
  key?: string;
}

export const PROVIDER_NAMES = ['ollama', 'openrouter', 'openai'] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

export interface ModelInfo {
  name: string;
  /** The most that it can take, where the server says. */
  contextTokens?: number;
  /** Undefined where the server does not say. */
  callsTools?: boolean;
  /** The server passes the conversation on to this host. */
  forwardsTo?: string;
}

export interface ToolRequest {
  id: string;
  name: string;
  /** As the model wrote them, which need not be JSON. */
  arguments: string;
}

export interface ToolOffer {
  name: string;
  description: string;
  parameters: object;
}

export type Message =
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string; calls: ToolRequest[]; reasoning?: string; sealedReasoning?: string }
  | { role: 'tool'; content: string; call: ToolRequest };

export interface ModelRequest {
  model: string;
  messages: Message[];
  tools: ToolOffer[];
  /** The model is to answer in words now. */
  mustAnswer: boolean;
  contextTokens: number;
}

/** A piece of a model's turn. Calls come whole, and only from a stream that finished. */
export type Piece =
  | { kind: 'text' | 'reasoning'; text: string }
  /** Part of something that comes later. It shows that the model is still at work. */
  | { kind: 'busy' }
  | { kind: 'end'; calls: ToolRequest[]; ranOutOfRoom: boolean; sealedReasoning?: string };

/** Every method rejects with a `ModelFailure`, or with the reason of its signal. */
export interface ModelClient {
  list(signal: AbortSignal): Promise<ModelInfo[]>;
  /** What the server says about a model now, without sending it anything from the heap. */
  describe(model: ModelInfo, signal: AbortSignal): Promise<ModelInfo>;
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<Piece>;
}

/** Why a request got no answer at all. A browser tells a page none of this. */
export type Silence = 'stopped' | 'cors' | 'permission' | 'insecure';

export interface Network {
  fetch(url: string, init: RequestInit): Promise<Response>;
  explainSilence(url: string): Promise<Silence>;
  /** The origin that a server must allow. */
  origin: string;
}

/** Undefined unless `text` is a JSON object. */
export function parseArguments(text: string): Record<string, unknown> | undefined {
  try {
    const parsed: unknown = JSON.parse(text.trim() || '{}');
    return isRecord(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}
