import * as z from 'zod';
import { pageOf } from '../../analyses/paging';
import type { Devices } from '../../device/devices';
import { HOW_TO_BE_DUMPABLE } from '../../device/problems';
import { Refusal } from '../../heap/refusal';
import { commonArguments, shortText } from '../registry/arguments';
import { type Call, defineHostTool } from '../registry/tool';

const device = shortText.optional();

function devicesFor({ host, connection }: Call): Promise<Devices> {
  if (host.devices && !connection.peer.scope) return host.devices();
  throw new Refusal('This connection cannot reach devices. It works only on the dumps that it was given.');
}

export const listDevices = defineHostTool({
  name: 'list_devices',
  description: "Android devices, or given one's serial, its dumpable processes.",
  input: { device },
  lists: ['processes'],
  prose: ['problem', 'note'],
  async run(args, call) {
    const devices = await devicesFor(call);
    if (args.device === undefined) {
      const all = await devices.bus.list();
      return {
        devices: all.map(({ serial, ...rest }) => ({ device: serial, ...rest })),
        note: all.length === 0 ? devices.bus.noDevices : undefined,
      };
    }
    const { serial } = await devices.choose(args.device);
    const { build, processes } = await devices.survey(serial, call);
    const dumpable = processes.filter((one) => one.dumpable);
    const others = processes.length - dumpable.length;
    return {
      device: serial,
      ...build,
      total: dumpable.length,
      processes: pageOf(dumpable, args).map(({ name, pid, system }) => ({ process: name, pid, system })),
      note: others > 0 ? `Running but not debuggable: ${others}. ${HOW_TO_BE_DUMPABLE}` : undefined,
    };
  },
  sentence: ({ device }) =>
    device ? ['Listed the processes of', { label: device }] : ['Listed the devices'],
});

export const dumpHeap = defineHostTool({
  name: 'dump_heap',
  description: 'Takes a heap dump of an Android process, which freezes it for some seconds, and opens it.',
  input: {
    device: device.describe('Serial. Optional with one device'),
    process: z.union([shortText, z.int()]).describe('Name or pid'),
    timeoutSeconds: commonArguments.timeoutSeconds,
  },
  changes: true,
  unhurried: true,
  async run(args, call) {
    const devices = await devicesFor(call);
    const { serial } = await devices.choose(args.device);
    const { picked, warnings } = await devices.dumpHeap(serial, args.process, call);
    const [dump] = await call.host.dumps.openFiles([picked]);
    call.concerns(dump);
    await dump.readable();
    return {
      heapDump: dump.name.value,
      fromCache: dump.fromCache.value,
      warnings: [...warnings, ...dump.warnings.value],
      accounting: dump.options.value.accounting,
      path: dump.handle,
    };
  },
  sentence: (args) => ['Took a dump of', { label: String(args.process), place: { kind: 'overview' } }],
});
