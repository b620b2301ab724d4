import * as z from 'zod';
import { pageOf } from '../../analyses/listing/paging';
import { HOW_TO_BE_DUMPABLE } from '../../device/problems';
import { type DeviceService, serviceOf } from '../../device/service';
import { Refusal } from '../../heap/refusal';
import { commonArguments, shortText } from '../registry/arguments';
import { type Call, defineHostTool } from '../registry/tool';

const device = shortText.optional();

async function devicesFor({ host, connection: { peer }, signal }: Call): Promise<DeviceService> {
  if (peer.devices) return peer.devices;
  if (host.devices && !peer.scope) return serviceOf(await host.devices(), signal);
  throw new Refusal('This connection cannot reach devices. It works only on the dumps that it was given.');
}

export const listDevices = defineHostTool({
  name: 'list_devices',
  description: "Android devices, or given one's serial, its dumpable processes.",
  input: { device },
  lists: ['processes'],
  prose: ['problem', 'note'],
  async run(args, call): Promise<Record<string, unknown>> {
    const service = await devicesFor(call);
    if (args.device === undefined) {
      const { devices, note } = await service.list();
      return { devices: devices.map(({ serial, ...rest }) => ({ device: serial, ...rest })), note };
    }
    const { build, processes } = await service.survey(args.device);
    const dumpable = processes.filter((one) => one.dumpable);
    const others = processes.length - dumpable.length;
    return {
      device: args.device,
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
    const service = await devicesFor(call);
    const { picked, warnings, path } = await service.dumpHeap(args.device, args.process);
    const [dump] = await call.host.dumps.openFiles([picked]);
    call.concerns(dump);
    await dump.readable();
    return {
      heapDump: dump.name.value,
      fromCache: dump.fromCache.value,
      warnings: [...warnings, ...dump.warnings.value],
      accounting: dump.options.value.accounting,
      path,
    };
  },
  sentence: (args) => ['Took a dump of', { label: String(args.process), place: { kind: 'overview' } }],
});
