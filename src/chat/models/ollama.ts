import { Ollama, type Message as OllamaMessage, type ModelResponse, type Tool } from 'ollama/browser';
import { cutOffFailure, ModelFailure, serverFailure, wrongAddressFailure } from './failures';
import {
  parseArguments,
  type Message,
  type ModelClient,
  type Network,
  type Server,
  type ToolRequest,
} from './model';
import { request } from './request';

/** Ollama's native API: its OpenAI one can neither widen the context nor keep old messages from vanishing. */
export function ollamaClient(server: Server, network: Network): ModelClient {
  const api = (signal: AbortSignal) =>
    new Ollama({
      host: server.url,
      fetch: (url, init) => request(network, server, String(url), init?.body as string | undefined, signal),
    });
  const notOllama = (signal: AbortSignal) => (error: unknown) => {
    signal.throwIfAborted();
    throw error instanceof ModelFailure ? error : wrongAddressFailure(server);
  };

  return {
    list: (signal) =>
      api(signal)
        .list()
        .then(({ models }) => models.map((model) => ({ name: model.name, forwardsTo: remoteHostOf(model) })))
        .catch(notOllama(signal)),

    async describe({ name, forwardsTo }, signal) {
      const shown = await api(signal).show({ model: name }).catch(notOllama(signal));
      const facts: [string, unknown][] = Object.entries(shown.model_info ?? {});
      return {
        name,
        contextTokens: Number(facts.find(([key]) => key.endsWith('.context_length'))?.[1]) || undefined,
        callsTools: shown.capabilities?.includes('tools'),
        forwardsTo: remoteHostOf(shown) ?? forwardsTo,
      };
    },

    async *stream({ model, messages, tools, mustAnswer, contextTokens }, signal) {
      const body = {
        model,
        messages: messages.map(translate),
        tools: mustAnswer ? [] : tools.map((offer) => ({ type: 'function', function: offer }) as Tool),
        options: { num_ctx: contextTokens },
        // With these, a conversation that does not fit is refused. Without, it loses its start and succeeds.
        truncate: false,
        shift: false,
        stream: true as const,
      };
      const calls: ToolRequest[] = [];
      try {
        for await (const { message, done, done_reason } of await api(signal).chat(body)) {
          if (message?.thinking) yield { kind: 'reasoning', text: message.thinking };
          yield message?.content ? { kind: 'text', text: message.content } : { kind: 'busy' };
          for (const { function: call } of message?.tool_calls ?? []) {
            calls.push({ id: '', name: String(call.name), arguments: JSON.stringify(call.arguments ?? {}) });
          }
          if (done) yield { kind: 'end', calls, ranOutOfRoom: done_reason === 'length' };
        }
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof ModelFailure) throw error;
        const { message } = error as Error;
        const brokeOff = error instanceof TypeError || message.startsWith('Did not receive done');
        throw brokeOff ? cutOffFailure(server) : serverFailure(server, undefined, message);
      }
    },
  };
}

/** Set for a cloud model, which a local Ollama only passes on to. */
const remoteHostOf = (model: Partial<ModelResponse> | object) =>
  (model as { remote_host?: string }).remote_host || undefined;

function translate(message: Message): OllamaMessage {
  const { role, content } = message;
  if (message.role === 'tool') return { role, content, tool_name: message.call.name };
  if (message.role !== 'assistant') return { role, content };
  const tool_calls = message.calls.map(({ name, arguments: text }) => ({
    function: { name, arguments: parseArguments(text) ?? {} },
  }));
  return { role, content, thinking: message.reasoning, tool_calls };
}
