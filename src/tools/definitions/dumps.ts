import * as z from 'zod';
import { pageOf } from '../../analyses/paging';
import { METHOD } from '../method';
import { commonArguments, shortText } from '../registry/arguments';
import { chooseDump, dumpsSeenBy } from '../registry/choose-dump';
import { textForm } from '../registry/text-form';
import { defineHostTool } from '../registry/tool';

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
    path: shortText.describe('In a browser, the name of an open or recent dump'),
    accounting: z.enum(['jvm', 'mat']).optional().describe("mat reproduces Eclipse MAT's sizes"),
    snapshot: z.int().min(1).optional().describe('Of several in the file. Default: the last'),
    mapping: z.string().optional().describe('The text of an R8 or ProGuard mapping.txt'),
    timeoutSeconds,
  },
  changes: true,
  unhurried: true,
  async run({ path, accounting, snapshot, mapping }, call) {
    const { dumps } = call.host;
    const mappingFile = mapping ? { name: 'mapping.txt', content: new Blob([mapping]) } : undefined;
    const options = { accounting, snapshot, mapping: mappingFile };
    const isOpen = dumpsSeenBy(call).some((open) => dumps.find(path).includes(open));
    const open = isOpen || call.connection.peer.scope ? chooseDump(call, path) : undefined;
    if (open) call.concerns(open);
    await open?.reopen(options);
    const dump = open ?? (await dumps.openNamed(path, options));
    call.concerns(dump);
    return {
      heapDump: dump.name.value,
      fromCache: dump.fromCache.value,
      warnings: dump.warnings.value,
      accounting: dump.options.value.accounting,
      note:
        dump.fileAccess.value === 'attached'
          ? undefined
          : 'Only the index is open, so there are no string or field values until the person allows access to the file.',
    };
  },
  sentence: ({ path }) => ['Opened', { label: path, place: { kind: 'overview' } }],
});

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
