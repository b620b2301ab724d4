import { preference } from '../preference';

const paneLayout = (name: string, size: number, folded = false) => ({
  /** In pixels. */
  size: preference(`${name}.size`, size),
  folded: preference(`${name}.folded`, folded),
});

export type PaneLayout = ReturnType<typeof paneLayout>;

export const chainLayout = paneLayout('chain', 280);
export const objectLayout = paneLayout('object', 380);
export const noteLayout = paneLayout('note', 200, true);
export const sidebarFolded = preference('sidebar.folded', false);
