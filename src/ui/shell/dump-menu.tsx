import { ChevronDown, CircleAlert, FileBox, FolderOpen, Hourglass, Smartphone, X } from 'lucide-preact';
import { formatBytes, plural } from '../../heap/wording';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { DumpState } from '../../tools/dumps/open-dump';
import { TAKE_DUMP, takeDump } from '../device/take-dump';
import { activeDump, showDump } from '../navigation/navigation';
import { chooseFiles } from '../opening/open-files';
import { IconButton } from '../widgets/buttons';
import { Menu, MenuItem } from '../widgets/menu';
import { Badge } from '../widgets/states';
import { MODIFIER } from './keys';

const ICONS = { indexing: Hourglass, saving: FileBox, ready: FileBox, failed: CircleAlert };
const REMARKS: Partial<Record<DumpState, string>> = { indexing: 'indexing', failed: 'failed' };

/** Names the dump in sight, and switches between the open ones. */
export function DumpMenu() {
  const open = dumps.open.value;
  const shown = activeDump.value;
  if (open.length === 0) return null;
  const face = (
    <>
      <span class="truncate">{shown?.name.value ?? plural(open.length, 'open dump')}</span>
      {shown && open.length > 1 && <Badge>+{open.length - 1}</Badge>}
      <ChevronDown />
    </>
  );
  return (
    <Menu label="Open dumps" class="button quiet dump-button" face={face}>
      {open.map((dump) => (
        <div key={dump.id} class="row">
          <MenuItem icon={ICONS[dump.state.value]} current={dump === shown} onClick={() => showDump(dump)}>
            <span class="truncate spacer">{dump.name.value}</span>
            <span class="muted">{REMARKS[dump.state.value] ?? formatBytes(dump.origin.fileBytes)}</span>
          </MenuItem>
          <IconButton icon={X} label={`Close ${dump.name.value}`} onClick={() => dump.close()} />
        </div>
      ))}
      <hr />
      <MenuItem icon={FolderOpen} onClick={chooseFiles}>
        <span class="spacer">Open another…</span>
        <kbd>{MODIFIER} O</kbd>
      </MenuItem>
      <MenuItem icon={Smartphone} onClick={takeDump}>
        {TAKE_DUMP}
      </MenuItem>
    </Menu>
  );
}
