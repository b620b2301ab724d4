import { computed, signal } from '@preact/signals';
import { PROVIDER_NAMES, type ModelInfo, type ProviderName, type Server } from '../../../chat/models/model';
import { originOf, withdrawConnection } from '../../../storage/browser/connections';
import { preference } from '../../preference';

export interface Setup extends Server {
  model: ModelInfo;
  /** The person's choice, in place of the provider's usual one. */
  contextTokens?: number;
  remembersKey?: boolean;
}

type ByProvider<Value> = Partial<Record<ProviderName, Value>>;

/** One for each provider, so that switching back costs nothing. A key is in here only if the person asked. */
const stored = preference<ByProvider<Setup>>('chat.setups', {}, { allTabs: true });
const chosen = preference<string>('chat.provider', '', { allTabs: true });
/** With the server that each was entered for, since another tab may point the provider elsewhere. */
const keysForThisPage = signal<ByProvider<{ url: string; key?: string }>>({});

export function setupOf(provider: ProviderName): Setup | undefined {
  const setup = stored.value[provider];
  const entered = keysForThisPage.value[provider];
  return setup && { ...setup, key: setup.key ?? (entered?.url === setup.url ? entered.key : undefined) };
}

/** Undefined until the person connects. */
export const currentSetup = computed(() => {
  const provider = PROVIDER_NAMES.find((name) => name === chosen.value);
  return provider && setupOf(provider);
});

export function saveSetup({ key, ...setup }: Setup): void {
  const { provider, url, remembersKey } = setup;
  keysForThisPage.value = { ...keysForThisPage.value, [provider]: { url, key } };
  stored.value = { ...stored.value, [provider]: remembersKey ? { ...setup, key } : setup };
  chosen.value = provider;
}

export function forgetSetup(provider: ProviderName): void {
  keysForThisPage.value = { ...keysForThisPage.value, [provider]: undefined };
  stored.value = { ...stored.value, [provider]: undefined };
}

/** Closes the app's policy again to those of `urls` that no saved connection uses. */
export async function withdrawUnused(urls: Iterable<string>): Promise<void> {
  const used = PROVIDER_NAMES.flatMap((provider) => setupOf(provider)?.url ?? []).map(originOf);
  for (const url of urls) if (!used.includes(originOf(url))) await withdrawConnection(url);
}
