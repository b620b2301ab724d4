import * as z from 'zod';
import { compareProfiles } from '../../analyses/growth/compare';
import { pageOf } from '../../analyses/listing/paging';
import { Refusal } from '../../heap/refusal';
import { chooseDump } from '../registry/choose-dump';
import { defineTool } from '../registry/tool';

export const compareDumps = defineTool({
  name: 'compare_dumps',
  description:
    'What grew from an earlier dump to heapDump, by class and by owner: the path of fields that dominates the growth. Both must be open.',
  input: { baseline: z.string().min(1).describe('The earlier dump') },
  lists: ['rows'],
  prose: ['path'],
  async run({ baseline, offset, limit }, call) {
    const earlier = chooseDump(call, baseline, 'baseline');
    if (earlier === call.dump)
      throw new Refusal(
        'The baseline is heapDump itself. Open a second dump, and name the earlier one as the baseline.',
      );
    const profiles = await Promise.all([
      earlier.ask('growthProfile', {}, { signal: call.signal, visibility: 'none' }),
      call.ask('growthProfile', {}),
    ]);
    const { summary, warnings, bytesDelta, objectsDelta, owners, rows } = compareProfiles(profiles);
    return {
      summary,
      warnings,
      bytesDelta,
      objectsDelta,
      owners: pageOf(owners, { limit }).map(({ bytesByDump, field, ...owner }) => ({
        ...owner,
        bytes: bytesByDump[1],
      })),
      total: rows.length,
      rows: pageOf(rows, { offset, limit }),
    };
  },
  sentence: ({ baseline }) => ['Compared with', { label: baseline, place: { kind: 'compare', baseline } }],
});
