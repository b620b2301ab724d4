import { hasSecretShape } from '../../heap/masking/secret-shapes';
import { simpleName, type Obj, type Visibility } from '../../heap/obj';
import { isRefusal, Refusal } from '../../heap/refusal';
import { logCall, type CallFields } from '../../investigation/agent-log';
import { exceeds } from '../../investigation/exposure';
import { formatPlace, normalAddress, type Place } from '../../investigation/place';
import type { OpenDump } from '../dumps/open-dump';
import { checkArguments, DEFAULT_TIMEOUT_SECONDS, quote } from './arguments';
import { present, shorten } from './budget';
import { chooseDump, dumpsSeenBy } from './choose-dump';
import type { Connection } from './connection';
import type { ToolHost } from './host';
import type { Call, CommonArgs, DumpCall, Thing, Tool } from './tool';

/** Of each text in the log, and of a refusal, which may repeat what a client sent. */
const LOGGED_CHARACTERS = 2000;
const REFUSAL_CHARACTERS = 8000;

/** As MCP has it. */
export type ToolResult = {
  content: [{ type: 'text'; text: string }];
  structuredContent?: Record<string, unknown>;
  isError?: true;
};

/** Work that a way in does for a call once it is found valid, and the arguments to go on with. It has no timeout. */
export type Preparation = (checked: object) => Promise<object>;

/** One call on its way through the rules: checked, timed, queued, bound to a visibility, cut to size, logged. */
export class ToolCall {
  readonly #host: ToolHost;
  readonly #connection: Connection;
  readonly #name: string;
  readonly #given: unknown;
  readonly #started = performance.now();
  readonly #stop = new AbortController();
  #timer: ReturnType<typeof setTimeout> | undefined;
  // Learnt along the way, for the log.
  #checked: { tool: Tool; args: CommonArgs & { object?: unknown; place?: Place } } | undefined;
  #dump: OpenDump | undefined;
  #object: Obj | null | undefined;

  constructor(host: ToolHost, connection: Connection, name: string, given: unknown) {
    this.#host = host;
    this.#connection = connection;
    this.#name = name;
    this.#given = given;
  }

  async answer(tools: Tool[], cancelled?: AbortSignal, prepare?: Preparation): Promise<ToolResult> {
    // Not logged: an agent that was sent away must not be able to fill the log.
    if (this.#connection.closed) return refusal(this.#connection.closed.message);
    const cancel = () => this.#stop.abort(new Refusal('The call was cancelled.'));
    if (cancelled?.aborted) cancel();
    cancelled?.addEventListener('abort', cancel);
    const untrack = this.#connection.track(this.#stop);
    try {
      const { tool, args } = (this.#checked = this.#check(tools));
      if (prepare) Object.assign(args, await this.#unlessStopped(() => prepare(args)));
      this.#startTimer(args.timeoutSeconds ?? (tool.unhurried ? undefined : DEFAULT_TIMEOUT_SECONDS));
      const answer = await this.#unlessStopped(() => this.#schedule(tool, args));
      const { structured, text } = present(tool, args, answer, this.#dump?.warnings.peek());
      this.#log({ outcome: 'answered', conclusion: tool.conclusion?.(args, answer) });
      return { content: [{ type: 'text', text }], structuredContent: structured };
    } catch (error) {
      const text = shorten(explain(error, this.#connection.visibility.peek()), REFUSAL_CHARACTERS);
      this.#log(
        cancelled?.aborted ? { outcome: 'cancelled' } : { outcome: 'refused', refusal: logged(text) },
      );
      return refusal(text);
    } finally {
      clearTimeout(this.#timer);
      cancelled?.removeEventListener('abort', cancel);
      untrack();
    }
  }

  #check(tools: Tool[]) {
    const tool = tools.find(({ name }) => name === this.#name);
    if (!tool) {
      const names = tools.map(({ name }) => name).join(', ');
      throw new Refusal(`There is no tool ${quote(this.#name)}. The tools are: ${names}.`);
    }
    return { tool, args: checkArguments(tool.name, tool.schema, this.#given) as unknown as CommonArgs };
  }

  #startTimer(seconds: number | undefined): void {
    if (seconds === undefined) return;
    const advice = 'The dump is still open: ask for less, or give a larger timeoutSeconds.';
    const timeOut = () =>
      this.#stop.abort(new Refusal(`${this.#name} timed out after ${seconds} s. ${advice}`));
    this.#timer = setTimeout(timeOut, seconds * 1000);
  }

  /** Work that is stopped never starts, and work that ignores the signal is not waited for. */
  #unlessStopped<Result>(work: () => Promise<Result>): Promise<Result> {
    const { signal } = this.#stop;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason));
      work().then(resolve, reject);
    });
  }

  async #schedule(tool: Tool, args: CommonArgs) {
    if (tool.about === 'host') return this.#run((call) => tool.run(args, call));
    const dump = (this.#dump = chooseDump({ host: this.#host, connection: this.#connection }, args.heapDump));
    return this.#connection.inTurn(dump, () =>
      this.#unlessStopped(async () => {
        await dump.readable();
        const lookedUp = this.#lookUpObject(dump);
        return this.#run((call) => tool.run(args, boundTo(dump, call))).finally(() => lookedUp);
      }),
    );
  }

  async #run(run: (call: Call) => ReturnType<Tool['run']>) {
    const { signal } = this.#stop;
    signal.throwIfAborted();
    const connection = this.#connection;
    const visibility = connection.reveal();
    const concerns = (dump: OpenDump) => void (this.#dump = dump);
    const answer = await run({ host: this.#host, connection, signal, visibility, concerns });
    if (exceeds(visibility, connection.visibility.peek())) {
      throw new Refusal('The person reduced what this connection may see while the call ran. Call again.');
    }
    return answer;
  }

  get #address(): string | undefined {
    const { object, place } = this.#checked?.args ?? {};
    if (place?.kind === 'object') return place.address;
    return typeof object === 'string' ? normalAddress(object) : undefined;
  }

  /** So that the log can name the object's class after the dump is closed. */
  async #lookUpObject(dump: OpenDump): Promise<void> {
    if (!this.#address) return;
    const options = { visibility: 'none', signal: this.#stop.signal } as const;
    // The tool meets the same failure, and is the one to explain it.
    [this.#object] = await dump.ask('objects', { addresses: [this.#address] }, options).catch(() => []);
  }

  #log(ending: Pick<CallFields, 'outcome' | 'refusal' | 'conclusion'>): void {
    const { session, client, peer, exposure } = this.#connection;
    const { reason, ...rest } = Object(this.#given) as Record<string, unknown>;
    const dump = this.#dump ?? this.#likelyDump(rest.heapDump);
    const object = this.#address === undefined ? undefined : thingAt(this.#address, this.#object);
    const [verb, thing] = this.#checked?.tool.sentence(this.#checked.args, object) ?? [
      'Called',
      { label: this.#name },
    ];
    const call: CallFields = {
      ...ending,
      session,
      client: client.peek(),
      via: peer.via,
      fileName: dump?.fileName,
      tool: logged(this.#name),
      arguments: quote(rest, LOGGED_CHARACTERS),
      reason: typeof reason === 'string' ? logged(reason) : '',
      verb,
      thing: thing && logged(thing.label),
      place: thing?.place && formatPlace(thing.place),
      milliseconds: Math.round(performance.now() - this.#started),
      exposure,
    };
    // The answer does not wait for storage. The log reports its own failures, and tries again.
    logCall(this.#host.records, dump?.identity.peek() ?? '', call).catch(() => undefined);
  }

  /** A call that was refused before it chose a dump still belongs in that dump's log. */
  #likelyDump(heapDump: unknown): OpenDump | undefined {
    if (this.#checked) return undefined;
    const seen = dumpsSeenBy({ host: this.#host, connection: this.#connection });
    return seen.find((dump) => (heapDump ? dump.name.peek() === heapDump : seen.length === 1));
  }
}

function boundTo(dump: OpenDump, call: Call): DumpCall {
  const { signal, visibility } = call;
  return {
    ...call,
    dump,
    identity: dump.identity.peek(),
    ask: (question, args) => dump.ask(question, args, { signal, visibility }),
  };
}

function thingAt(address: string, object: Obj | null | undefined): Thing {
  const name = object?.classObjectOf
    ? `class ${simpleName(object.classObjectOf)}`
    : simpleName(object?.className ?? '');
  return {
    label: `${name} ${address}`.trim(),
    place: object ? { kind: 'object', address } : undefined,
  };
}

/** A refusal was written with the visibility in mind. Any other error may quote whatever it choked on. */
function explain(error: unknown, visibility: Visibility): string {
  if (isRefusal(error)) return error.message;
  const detail = visibility === 'all' || (visibility === 'masked' && !hasSecretShape(String(error)));
  return `Holdfast could not answer this${detail ? ` (${String(error)})` : ''}. Other calls should still work.`;
}

const logged = (text: string) => shorten(text, LOGGED_CHARACTERS);

export const refusal = (text: string): ToolResult => ({ content: [{ type: 'text', text }], isError: true });
