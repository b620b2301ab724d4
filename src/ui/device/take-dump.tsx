import { Smartphone } from 'lucide-preact';
import { Button } from '../widgets/buttons';
import { reportFailure } from '../widgets/toast';

export const TAKE_DUMP = 'Take heap dump…';

export const takeDump = () =>
  void import('./device-dialog').then(({ showDeviceDialog }) => showDeviceDialog()).catch(reportFailure);

export function TakeDumpButton() {
  return (
    <Button icon={Smartphone} title="From an Android device, over USB" onClick={takeDump}>
      {TAKE_DUMP}
    </Button>
  );
}
