import type { Network, ProviderName } from '../../src/chat/models/model';
import { clientOf } from '../../src/chat/models/providers';
import { PATIENCE } from '../../src/chat/run/patience';
import type { Reply } from '../../src/chat/run/reply';
import { Run, type RunOptions } from '../../src/chat/run/run';
import { surfaceFrom } from '../../src/chat/visuals/operations';
import { HprofBuilder } from '../support/hprof-builder';
import { startTools } from '../support/tools';
import { checkEvents } from './conformance';
import { startModelServer, type Script } from './model-server';

export const network: Network = {
  fetch,
  explainSilence: async () => 'stopped',
  origin: 'https://example.com',
};

export function sessionsDump() {
  const dump = new HprofBuilder();
  const sessions = Array.from({ length: 300 }, (_, id) =>
    dump.instance('shop.Session', {
      user: `customer-${id}`,
      city: dump.string('Lisbon'),
      buffer: dump.primitives('byte', 4000 + id),
    }),
  );
  const registry = dump.instance('shop.Registry', {
    sessions: dump.arrayList(sessions),
    motto: 'see 0xdead for 77 GB',
  });
  dump.class('shop.Main', { statics: { registry } });
  return { dump, sessions, registry };
}

/** A conversation between the real registry and the server at `url`. Every run's events are checked. */
export async function converseWith(
  url: string,
  provider: ProviderName,
  { model = 'coder', key = undefined as string | undefined } = {},
) {
  const shop = sessionsDump();
  const tools = startTools();
  const dump = await tools.open('shop.hprof', shop.dump);
  const { connection } = tools.agent();
  const client = clientOf({ provider, url, key }, network);
  const replies: Reply[] = [];

  async function ask(
    question: string,
    { contextTokens = 32_768, patience = {}, onEvent = (_event: any, _run: Run) => {} } = {},
  ) {
    const streamed: unknown[] = [];
    const options: RunOptions = {
      conversation: 'c1',
      question,
      earlier: [...replies],
      heap: { registry: tools.registry, connection, name: () => 'shop.hprof' },
      model: { client, name: model, contextTokens },
      patience: { ...PATIENCE, ...patience },
      onEvent: (event) => (streamed.push(event), onEvent(event, run)),
    };
    const run = new Run(options);
    await run.start();
    checkEvents(streamed);
    replies.push(run.reply);
    return run.reply;
  }
  return { ...shop, tools, identity: dump.identity.value, connection, client, replies, ask };
}

export async function startChat(provider: ProviderName, script: Script = [], options = {}) {
  const server = await startModelServer(script);
  return {
    server,
    ...(await converseWith(provider === 'ollama' ? server.url : `${server.url}/v1`, provider, options)),
  };
}

export const noticesOf = ({ steps }: Reply) => steps.flatMap(({ notices }) => notices).join('\n');

/** A surface's components, each with what its binding leads to as `data`. */
export function partsOf(reply: Reply, id: string): any[] {
  const { components, data } = surfaceFrom(reply.surfaces.get(id))!;
  return components.map((part) => ({
    ...part,
    data: data[
      Object.values<any>(part)
        .find((value) => value.path)
        ?.path.slice(1)
    ],
  }));
}
