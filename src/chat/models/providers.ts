import { originOf } from '../../storage/browser/connections';
import type { ModelClient, ModelInfo, Network, ProviderName, Server } from './model';
import { ollamaClient } from './ollama';
import { openAiClient } from './openai';

interface Provider {
  label: string;
  usualUrl: string;
  /** Used unless the person sets another, or the model takes less. */
  contextTokens: number;
  connect(server: Server, network: Network): ModelClient;
}

export const PROVIDERS: Record<ProviderName, Provider> = {
  // Ollama sets memory aside for the whole window, so a model's own limit could exhaust a laptop.
  ollama: {
    label: 'Ollama',
    usualUrl: 'http://localhost:11434',
    contextTokens: 16_384,
    connect: ollamaClient,
  },
  openrouter: {
    label: 'OpenRouter',
    usualUrl: 'https://openrouter.ai/api/v1',
    contextTokens: 131_072,
    connect: openAiClient,
  },
  openai: {
    label: 'OpenAI-compatible',
    usualUrl: 'http://localhost:8080/v1',
    contextTokens: 32_768,
    connect: openAiClient,
  },
};

export const clientOf = (server: Server, network: Network): ModelClient =>
  PROVIDERS[server.provider].connect(server, network);

export const contextTokensOf = ({ provider }: Server, model: ModelInfo, chosen?: number): number =>
  Math.min(chosen ?? PROVIDERS[provider].contextTokens, model.contextTokens ?? Infinity);

export const isLoopback = (url: string): boolean =>
  /^(localhost|127(\.\d+){3})$|\.localhost$/.test(new URL(url).hostname);

/** Who gets what the model reads, or undefined when it stays on this machine. */
export function recipientOf({ provider, url }: Server, { name, forwardsTo }: ModelInfo): string | undefined {
  if (forwardsTo) return URL.parse(forwardsTo)?.host || forwardsTo;
  if (!isLoopback(url)) return new URL(url).host;
  if (provider === 'openrouter') return 'OpenRouter';
  // Through Ollama's OpenAI API, only its name gives a cloud model away.
  return /[:-]cloud$/.test(name) ? 'Ollama’s cloud' : undefined;
}

/** A server's base address, from what a person typed or copied out of its documentation. */
export function serverUrlFrom(typed: string, provider: ProviderName): string {
  const text = typed.trim();
  const scheme = /^(localhost|[\d.]+)(:|\/|$)/.test(text) ? 'http' : 'https';
  const url = URL.parse(text.includes('://') ? text : `${scheme}://${text}`);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error(`Enter the server’s http or https address, such as ${PROVIDERS[provider].usualUrl}.`);
  }
  if (url.username || url.password || url.search) {
    throw new Error('The Server URL is stored, so it takes no password or query. A key goes in API key.');
  }
  const endpoint = provider === 'ollama' ? /\/(v1|api(\/chat|\/tags)?)$/ : /\/(chat\/completions|models)$/;
  return originOf(url.href) + url.pathname.replace(/\/+$/, '').replace(endpoint, '');
}
