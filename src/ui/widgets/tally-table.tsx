import type { ComponentChildren } from 'preact';
import { formatCount } from '../../heap/wording';
import type { Tally } from '../../index/model';
import { Bytes, ShareBar } from './amounts';

interface TallyTableProps {
  /** What the rows are. */
  heading: string;
  rows: (Tally & { name: ComponentChildren })[];
  /** The bytes that a full bar stands for. */
  whole: number;
}

/** A few rows of objects and their shallow sizes. */
export function TallyTable({ heading, rows, whole }: TallyTableProps) {
  return (
    <table class="simple-table">
      <thead>
        <tr>
          <th>{heading}</th>
          <th class="numeric">Objects</th>
          <th class="numeric">Shallow</th>
          <th class="share">Share</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, objects, bytes }) => (
          <tr>
            <td class="truncate">{name}</td>
            <td class="numeric">{formatCount(objects)}</td>
            <td class="numeric">
              <Bytes value={bytes} />
            </td>
            <td>
              <ShareBar fraction={bytes / whole} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
