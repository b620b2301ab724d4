import type { MapCell } from '../../analyses/dominator-map';
import type { Crumb } from '../../analyses/dominator-path';
import { simpleName } from '../../heap/obj';
import { formatCount } from '../widgets/format';
import { nameOf } from '../widgets/links';

/** `sessions: HashMap`, `class Shop`, `Order ×2,048`. */
export function cellName(cell: MapCell | Crumb): string {
  const { className = '', address = '', field } = cell;
  const count = 'objects' in cell ? formatCount(cell.objects) : undefined;
  const held = (name: string) => (field ? `${field}: ${name}` : name);
  switch (cell.kind) {
    case 'heap':
      return 'Whole heap';
    case 'garbage':
      return 'Garbage';
    case 'object':
      return held(nameOf({ ...cell, className, address }));
    case 'crowd':
      // The class comes first, so that it is the count that a narrow block cuts off.
      return held(count ? `${simpleName(className)} ×${count}` : `all ${simpleName(className)}`);
    case 'others':
      return `${count} more ${simpleName(className)}`;
    case 'rest':
      return `${count} smaller`;
  }
}
