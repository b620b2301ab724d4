import * as z from 'zod';
import { pageOf } from '../../analyses/listing/paging';
import type { MappingFile } from '../../storage/recent-dumps';
import type { IndexChoices, OpenDump } from '../dumps/open-dump';
import { METHOD } from '../method';
import { commonArguments, shortText } from '../registry/arguments';
import { chooseDump, dumpsSeenBy } from '../registry/choose-dump';
import { openPath } from '../registry/open-path';
import { textForm } from '../registry/text-form';
import { type Call, defineHostTool } from '../registry/tool';

const { heapDump, timeoutSeconds } = commonArguments;
const RECENT_LISTED = 20;

export const openHeapDumps = defineHostTool({
  name: 'open_heap_dumps',
  description:
    'Start here. Lists the open dumps (indexing, saving, ready or failed; saving is readable) and the recent ones, and explains the method and the common arguments.',
  input: {},
  lists: ['recent'],
  async run({ offset, limit = RECENT_LISTED }, call) {
    const { dumps } = call.host;
    await dumps.loaded;
    const recent = call.connection.peer.scope ? [] : dumps.recent.value;
    return {
      dumps: dumpsSeenBy(call).map(({ name, state, problem, progress }) => ({
        heapDump: name.value,
        state: state.value,
        phase: progress.value?.phase,
        problem: problem.value,
      })),
      total: recent.length,
      recent: pageOf(recent, { offset, limit }).map((dump) => ({
        heapDump: dumps.recentName(dump),
        fileBytes: dump.fileBytes,
        openedAt: new Date(dump.openedAt).toJSON(),
      })),
      visibility: call.visibility,
      method: METHOD,
    };
  },
  sentence: () => ['Listed the dumps'],
  text: ({ method, total, ...rest }) => `${textForm(rest)}\n\n${method}`,
});

export const openHeapDump = defineHostTool({
  name: 'open_heap_dump',
  description:
    'Opens a dump, or waits for one that is opening, and answers once it is readable. Other options reopen it with those.',
  input: {
    path: shortText.describe('The name of an open or recent dump, or with the holdfast command a path'),
    accounting: z.enum(['jvm', 'mat']).optional().describe("mat reproduces Eclipse MAT's sizes"),
    snapshot: z.int().min(1).optional().describe('Of several in the file. Default: the last'),
    mapping: z
      .string()
      .optional()
      .describe('An R8 or ProGuard mapping.txt: its text, or with the holdfast command its path'),
    timeoutSeconds,
  },
  changes: true,
  unhurried: true,
  async run({ path, accounting, snapshot, mapping }, call) {
    const mappingFile = mapping && (await mappingFrom(mapping, call));
    const options = { accounting, snapshot };
    const dump = (await openPath(call, path, options)) ?? (await openByName(call, path, options));
    call.concerns(dump);
    const misfit = mappingFile && (await dump.useMapping(mappingFile, call.visibility));
    return {
      heapDump: dump.name.value,
      fromCache: dump.fromCache.value,
      warnings: [...dump.warnings.value, ...(misfit ? [misfit] : [])],
      accounting: dump.options.value.accounting,
      note:
        dump.fileAccess.value === 'attached'
          ? undefined
          : 'Only the index is open, so there are no string or field values until the person allows access to the file.',
    };
  },
  sentence: ({ path }) => ['Opened', { label: path, place: { kind: 'overview' } }],
});

async function mappingFrom(given: string, { connection }: Call): Promise<MappingFile> {
  const { files } = connection.peer;
  // Every mapping has an arrow in it.
  if (!files || given.includes(' -> ')) return { name: 'mapping.txt', content: new Blob([given]) };
  return { name: given.replace(/^.*[\\/]/, ''), content: await files.read(given) };
}

async function openByName(call: Call, name: string, options: IndexChoices): Promise<OpenDump> {
  const { dumps } = call.host;
  const isOpen = dumpsSeenBy(call).some((open) => dumps.find(name).includes(open));
  if (!isOpen && !call.connection.peer.scope) return dumps.openNamed(name, options);
  const open = chooseDump(call, name);
  call.concerns(open);
  await open.reopen(options);
  return open;
}

export const closeHeapDump = defineHostTool({
  name: 'close_heap_dump',
  description:
    'Closes a dump, or cancels its opening, and frees its memory. Its notes and cached index stay.',
  input: { heapDump },
  changes: true,
  run(args, call) {
    const dump = chooseDump(call, args.heapDump);
    const closed = dump.name.value;
    call.concerns(dump);
    dump.close();
    return { closed };
  },
  sentence: () => ['Closed the dump'],
});
