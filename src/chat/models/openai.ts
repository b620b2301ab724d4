import { EventSourceParserStream } from 'eventsource-parser/stream';
import { cutOffFailure, ModelFailure, serverFailure, wrongAddressFailure } from './failures';
import {
  parseArguments,
  type Message,
  type ModelClient,
  type Network,
  type Piece,
  type Server,
  type ToolRequest,
} from './model';
import { request, wordsOf } from './request';

interface ListedModel {
  id: string;
  /** OpenRouter's, vLLM's and llama.cpp's. */
  context_length?: number;
  max_model_len?: number;
  meta?: { n_ctx?: number };
  supported_parameters?: string[];
}

interface CallFragment {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: string | object };
}

interface Chunk {
  error?: { code?: unknown };
  choices?: {
    finish_reason?: string | null;
    delta?: {
      content?: string | null;
      reasoning?: string | null;
      reasoning_content?: string | null;
      reasoning_details?: unknown[];
      tool_calls?: CallFragment[];
    };
  }[];
}

/** Chat completions, as OpenRouter, llama.cpp, vLLM, LM Studio and others serve them. */
export function openAiClient(server: Server, network: Network): ModelClient {
  const isOpenRouter = server.provider === 'openrouter';
  return {
    async list(signal) {
      const path = isOpenRouter ? '/models?supported_parameters=tools' : '/models';
      const response = await request(network, server, server.url + path, undefined, signal);
      const listed = parseArguments(await response.text())?.data;
      if (!Array.isArray(listed)) throw wrongAddressFailure(server);
      return listed.map((model: ListedModel) => ({
        name: String(model.id),
        contextTokens: Number(model.context_length ?? model.max_model_len ?? model.meta?.n_ctx) || undefined,
        callsTools: model.supported_parameters?.includes('tools'),
      }));
    },

    describe: (model) => Promise.resolve(model),

    async *stream({ model, messages, tools, mustAnswer }, signal) {
      const body = JSON.stringify({
        model,
        messages: messages.map(translate),
        // Some models refuse a history of calls to tools that are not defined.
        tools: tools.map((offer) => ({ type: 'function', function: offer })),
        tool_choice: mustAnswer ? 'none' : undefined,
        // OpenRouter would drop the middle of a conversation that does not fit a small model.
        plugins: isOpenRouter ? [{ id: 'context-compression', enabled: false }] : undefined,
        stream: true,
      });
      const response = await request(network, server, `${server.url}/chat/completions`, body, signal);
      try {
        yield* piecesOf(response, server);
      } catch (error) {
        signal.throwIfAborted();
        throw error instanceof ModelFailure ? error : cutOffFailure(server);
      }
    },
  };
}

async function* piecesOf(response: Response, server: Server): AsyncGenerator<Piece> {
  const events = response
    .body!.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream());
  const calls = new CallJoiner();
  const details: unknown[] = [];
  let finish: string | undefined;
  for await (const { data } of events) {
    // Some servers give no reason, and a chunk of usage may repeat it, so calls wait for the stream's end.
    if (data === '[DONE]') {
      finish ??= 'stop';
      break;
    }
    const { error, choices }: Chunk = JSON.parse(data);
    const { delta = {}, finish_reason } = choices?.[0] ?? {};
    if (error || finish_reason === 'error') {
      throw serverFailure(server, Number(error?.code) || undefined, wordsOf(error) ?? '');
    }
    const reasoning = delta.reasoning || delta.reasoning_content;
    if (reasoning) yield { kind: 'reasoning', text: reasoning };
    yield delta.content ? { kind: 'text', text: delta.content } : { kind: 'busy' };
    details.push(...(delta.reasoning_details ?? []));
    delta.tool_calls?.forEach((fragment) => calls.add(fragment));
    finish = finish_reason || finish;
  }
  if (!finish) throw cutOffFailure(server);
  const sealedReasoning = details.length > 0 ? JSON.stringify(details) : undefined;
  yield { kind: 'end', calls: calls.all, ranOutOfRoom: finish === 'length', sealedReasoning };
}

/** Joins fragments by index. Servers that give every call the same index, or none, start each with a new id. */
class CallJoiner {
  readonly all: ToolRequest[] = [];
  readonly #open = new Map<number | undefined, ToolRequest>();

  add({ index, id, function: part }: CallFragment): void {
    let call = this.#open.get(index);
    if (!call || (id && call.id && id !== call.id && part?.name)) {
      this.#open.set(index, (call = { id: '', name: '', arguments: '' }));
      this.all.push(call);
    }
    const { name, arguments: given } = part ?? {};
    call.id ||= id ?? '';
    if (name && name !== call.name) call.name += name;
    if (given) call.arguments += typeof given === 'string' ? given : JSON.stringify(given);
  }
}

function translate(message: Message) {
  const { role, content } = message;
  if (message.role === 'tool') return { role, content, tool_call_id: message.call.id };
  if (message.role !== 'assistant') return { role, content };
  const calls = message.calls.map(({ id, name, arguments: text }) => ({
    id,
    type: 'function',
    // A server that parses its history would refuse the whole conversation over one malformed call.
    function: { name, arguments: JSON.stringify(parseArguments(text) ?? {}) },
  }));
  return {
    role,
    content: content || null,
    tool_calls: calls.length > 0 ? calls : undefined,
    reasoning_details: message.sealedReasoning && (JSON.parse(message.sealedReasoning) as unknown),
  };
}
