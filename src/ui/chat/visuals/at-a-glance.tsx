import { useMemo } from 'preact/hooks';
import { Panel } from '../../../chat/visuals/panel';
import { cardsOf, tablesOf } from '../../../chat/visuals/tables';
import { mainFigureOf } from '../../../chat/visuals/usual';
import { useAnswer } from '../../widgets/use-answer';
import { SurfaceView } from './surface';

const CLASSES = 12;

/** What there is to ask about, before any model is involved. */
export function AtAGlance() {
  const totals = useAnswer('overview', {}).value;
  const histogram = useAnswer('histogram', { limit: CLASSES }).value;
  const surface = useMemo(() => {
    if (!totals) return undefined;
    const { reachable, classes, classLoaders } = totals;
    const panel = new Panel();
    panel.summary(cardsOf({ heapBytes: reachable.bytes, objects: reachable.objects, classes, classLoaders }));
    const table = histogram && tablesOf({ ...histogram }).get('rows');
    if (table)
      panel.chart(table, { kind: 'bar', label: 0, values: [mainFigureOf(table, {})], rows: CLASSES });
    return panel.finish('This heap at a glance');
  }, [totals, histogram]);
  return surface ? <SurfaceView surface={surface} /> : null;
}
