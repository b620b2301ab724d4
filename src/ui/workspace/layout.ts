import { preference } from '../preference';

const paneLayout = (name: string, size: number) => ({
  /** In pixels. */
  size: preference(`${name}.size`, size),
  folded: preference(`${name}.folded`, false),
});

export type PaneLayout = ReturnType<typeof paneLayout>;

export const chainLayout = paneLayout('chain', 280);
export const objectLayout = paneLayout('object', 380);
export const noteLayout = paneLayout('note', 170);
export const sidebarFolded = preference('sidebar.folded', false);
