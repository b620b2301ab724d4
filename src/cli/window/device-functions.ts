import { serviceOf } from '../../device/service';
import { Refusal } from '../../heap/refusal';
import type { DeviceFunctions } from '../../webmcp/pairing/protocol';
import type { CallInFlight } from './command-functions';
import type { ServedFiles } from './served-files';

/**
 * The command's agents use the adb server even with a window paired: where there is one it holds the devices, and
 * only it reaches emulators. A window gets nothing but what a running call asked for.
 */
export function deviceFunctions(
  calls: ReadonlyMap<number, CallInFlight>,
  files: ServedFiles,
): DeviceFunctions {
  async function serviceFor(session: string, tool: string, wanted: Record<string, unknown>) {
    const call = [...calls.values()].find(
      (one) =>
        one.agent.session === session &&
        one.tool === tool &&
        Object.entries(wanted).every(([name, value]) => (Object(one.args)[name] ?? null) === (value ?? null)),
    );
    if (!call) throw new Refusal('No running call asks for this.');
    const { serverDevices } = await import('../../device/node/server-devices');
    return serviceOf(serverDevices(), call.ended);
  }

  return {
    listDevices: async (session) => (await serviceFor(session, 'list_devices', {})).list(),
    surveyDevice: async (session, device) =>
      (await serviceFor(session, 'list_devices', { device })).survey(device),
    async dumpHeap(session, device, process) {
      const service = await serviceFor(session, 'dump_heap', { device, process });
      const capture = await service.dumpHeap(device ?? undefined, process);
      const file = files.offer(capture.path!);
      return { ...capture, picked: { file, handle: file.url } };
    },
  };
}
