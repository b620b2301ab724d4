import { batch, signal } from '@preact/signals';
import { ModelFailure, noToolsFailure } from '../../../chat/models/failures';
import type { ModelInfo, ProviderName, Server } from '../../../chat/models/model';
import { clientOf, PROVIDERS, serverUrlFrom } from '../../../chat/models/providers';
import { allowConnection } from '../../../storage/browser/connections';
import { messageOf } from '../../widgets/format';
import { network } from './network';
import { currentSetup, forgetSetup, saveSetup, setupOf, withdrawUnused } from './settings';

/** Long enough to answer the browser's question about the local network. */
const PATIENCE_SECONDS = 45;
/** OpenRouter's free models come and go, and this one stands for whichever are there. */
const FALLBACK_MODEL = 'openrouter/free';

/** What the Connections dialog holds, and what it asks of a server. */
export class SetupForm {
  readonly provider = signal<ProviderName>('ollama');
  readonly url = signal('');
  readonly key = signal('');
  readonly remembersKey = signal(false);
  readonly model = signal('');
  readonly contextTokens = signal('');
  /** Undefined until the server has been asked. Empty when it has no list, and a name can be typed. */
  readonly models = signal<ModelInfo[] | undefined>(undefined);
  readonly busy = signal(false);
  readonly problem = signal<string | undefined>(undefined);

  readonly #touched = new Set<string>();
  #asking = new AbortController();
  #listing: Promise<boolean> | undefined;

  constructor() {
    this.choose(currentSetup.peek()?.provider ?? 'ollama');
  }

  choose(provider: ProviderName): void {
    const saved = setupOf(provider);
    if (saved) this.#touched.add(saved.url);
    batch(() => {
      this.#forgetServer();
      this.provider.value = provider;
      this.url.value = saved?.url ?? PROVIDERS[provider].usualUrl;
      this.key.value = saved?.key ?? '';
      this.remembersKey.value = saved?.remembersKey ?? false;
      this.model.value = saved?.model.name ?? '';
      this.contextTokens.value = String(saved?.contextTokens ?? '');
    });
  }

  /** A key was given for one server, and does not follow the address to another. */
  setUrl(url: string): void {
    const before = this.server?.url;
    this.url.value = url;
    const after = this.server?.url;
    if (after === before) return;
    if (before && URL.parse(after ?? '')?.origin !== new URL(before).origin) this.key.value = '';
    this.model.value = '';
    this.#forgetServer();
  }

  setKey(key: string): void {
    this.key.value = key;
    this.#forgetServer();
  }

  /** Undefined while the address is not one. */
  get server(): Server | undefined {
    try {
      return this.#server();
    } catch {
      return undefined;
    }
  }

  /** Asks once for each address and key, unless `again`. Says whether it worked. */
  list({ again = false } = {}): Promise<boolean> {
    if (again) this.#forgetServer();
    return (this.#listing ??= this.#ask(async (server, signal) => {
      const models = await clientOf(server, network)
        .list(signal)
        .catch((error: unknown) => {
          if (error instanceof ModelFailure && error.code === 'wrong-address' && server.provider === 'openai')
            this.models.value = [];
          throw error;
        });
      const names = models.map(({ name }) => name);
      this.models.value =
        server.provider === 'ollama' ? models : models.toSorted((a, b) => a.name.localeCompare(b.name));
      if (names.length === 0) {
        const remedy =
          server.provider === 'ollama' ? 'Fetch one that calls tools with “ollama pull”' : 'Load one';
        throw new Error(`The server has no models. ${remedy}, and list them again.`);
      }
      // Among hundreds that cost money, the choice is the person's.
      const first =
        server.provider === 'openrouter' ? names.find((name) => name === FALLBACK_MODEL) : names[0];
      if (!names.includes(this.model.peek())) this.model.value = first ?? '';
    }));
  }

  async save(): Promise<boolean> {
    const hasFailed = this.problem.peek() !== undefined && !this.models.peek();
    const isTyped = this.models.peek()?.length === 0 && this.model.peek().trim() !== '';
    if (!isTyped && !(await this.list({ again: hasFailed }))) return false;
    return this.#ask(async (server, signal) => {
      const name = this.model.peek().trim();
      if (!name) throw new Error('Choose a model.');
      const listed = this.models.peek()?.find((model) => model.name === name) ?? { name };
      const model = await clientOf(server, network).describe(listed, signal);
      if (model.callsTools === false) throw noToolsFailure(name);
      const contextTokens = Number(this.contextTokens.peek()) || undefined;
      saveSetup({ ...server, model, contextTokens, remembersKey: this.remembersKey.peek() });
    });
  }

  forget(): void {
    forgetSetup(this.provider.peek());
    this.choose(this.provider.peek());
  }

  close(): Promise<void> {
    this.#asking.abort();
    return withdrawUnused(this.#touched);
  }

  #server(): Server {
    const provider = this.provider.value;
    return {
      provider,
      url: serverUrlFrom(this.url.value, provider),
      key: this.key.value.trim() || undefined,
    };
  }

  #forgetServer(): void {
    this.#asking.abort();
    this.#asking = new AbortController();
    this.#listing = undefined;
    this.models.value = undefined;
    this.problem.value = undefined;
    this.busy.value = false;
  }

  async #ask(work: (server: Server, signal: AbortSignal) => Promise<void>): Promise<boolean> {
    const { signal } = this.#asking;
    const timeout = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
    this.busy.value = true;
    this.problem.value = undefined;
    try {
      const server = this.#server();
      if (/[^ -~]/.test(server.key ?? ''))
        throw new Error('The API key has a character that no key has. Copy it again.');
      this.#touched.add(server.url);
      await allowConnection(server.url);
      await work(server, AbortSignal.any([signal, timeout]));
      return true;
    } catch (error) {
      const silence = `The server did not answer in ${PATIENCE_SECONDS} seconds. Check the Server URL and your network.`;
      if (!signal.aborted) this.problem.value = timeout.aborted ? silence : messageOf(error);
      return false;
    } finally {
      if (!signal.aborted) this.busy.value = false;
    }
  }
}
