import { ArrowLeft, Smartphone, Usb } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import type { UsbBus } from '../../device/browser/usb-bus';
import type { DeviceEntry } from '../../device/bus';
import type { Devices } from '../../device/devices';
import { Button } from '../widgets/buttons';
import { Dialog, showDialog } from '../widgets/dialog';
import { messageOf } from '../widgets/format';
import { Empty, Loading, Notice } from '../widgets/states';
import { useWork } from '../widgets/use-answer';
import { DevicePanel } from './device-panel';
import { loadDevices } from './page-devices';
import './device.css';

let shown: Promise<unknown> | undefined;

export function showDeviceDialog(): void {
  shown ??= showDialog((close) => <DeviceDialog onClose={() => close()} />).then(() => (shown = undefined));
}

function DeviceDialog({ onClose }: { onClose(): void }) {
  const { value: devices, error } = useWork(loadDevices, []);
  const [chosen, setChosen] = useState<DeviceEntry>();
  const back = chosen && (
    <Button kind="quiet" icon={ArrowLeft} onClick={() => setChosen(undefined)}>
      Devices
    </Button>
  );
  return (
    <Dialog title="Take a heap dump from an Android device" onClose={onClose}>
      <div class="stack device-dialog">
        {error !== undefined && <Notice kind="danger">{messageOf(error)}</Notice>}
        {!devices && error === undefined && <Loading label="Loading…" />}
        {devices && !chosen && <DeviceList devices={devices} onChoose={setChosen} />}
        {devices && chosen && <DevicePanel devices={devices} entry={chosen} back={back} onOpened={onClose} />}
      </div>
    </Dialog>
  );
}

function DeviceList({ devices, onChoose }: { devices: Devices<UsbBus>; onChoose(entry: DeviceEntry): void }) {
  const [changes, setChanges] = useState(0);
  const [refused, setRefused] = useState<unknown>();
  useEffect(() => devices.bus.watch(() => setChanges((count) => count + 1)), [devices]);
  const { value: entries, error = refused } = useWork(() => devices.bus.list(), [changes]);
  const request = () => devices.bus.request().then((entry) => entry && onChoose(entry), setRefused);
  return (
    <>
      {error !== undefined && <Notice kind="danger">{messageOf(error)}</Notice>}
      {entries?.length === 0 && (
        <Empty icon={Usb} title="No device yet">
          Turn on USB debugging in the device’s Developer options, plug it in, and choose it in the browser’s
          list. If it is not listed there, try a cable that carries data.
        </Empty>
      )}
      {!!entries?.length && (
        <ul class="plain-list dump-list" aria-label="Devices">
          {entries.map((entry) => (
            <li key={entry.serial}>
              <button type="button" onClick={() => onChoose(entry)}>
                <Smartphone />
                <strong class="truncate">{entry.model || 'Android device'}</strong>
                <span class="spacer" />
                <span class="muted mono">{entry.serial}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      <div class="row">
        <span class="muted spacer">The dump stays on this machine.</span>
        <Button kind={entries?.length ? undefined : 'primary'} icon={Usb} onClick={request}>
          Connect a device…
        </Button>
      </div>
    </>
  );
}
