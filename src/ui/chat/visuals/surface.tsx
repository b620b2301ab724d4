import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ZodType } from 'zod';
import { answersOf, type Reply } from '../../../chat/run/reply';
import { DATA, type Component, type Surface } from '../../../chat/visuals/catalog';
import { boundValue, surfaceFrom } from '../../../chat/visuals/operations';
import { titleOf } from '../../../chat/visuals/usual';
import { ChainList } from '../../panes/chain-pane';
import { FaultBoundary } from '../../widgets/fault-boundary';
import { PlaceLink } from '../../widgets/links';
import { Notice } from '../../widgets/states';
import { ProvedLine, ProvedProse } from '../conversation/proved-prose';
import { placeOfCall, useThread } from '../thread';
import { Chart, DataTable, Summary } from './figures';

const Unreadable = () => <Notice>This version of Holdfast cannot draw this visual.</Notice>;

/** A surface from its A2UI messages, which may have come in a file. */
export function StoredSurface({ operations, reply }: { operations: unknown; reply: Reply }) {
  const surface = useMemo(() => surfaceFrom(operations), [operations]);
  return (
    <FaultBoundary>
      {surface ? <SurfaceView surface={surface} reply={reply} /> : <Unreadable />}
    </FaultBoundary>
  );
}

export function SurfaceView({ surface, reply }: { surface: Surface; reply?: Reply }) {
  const thread = useThread();
  const named = (id: string) => surface.components.find((component) => component.id === id);
  const root = named('root');
  if (root?.component !== 'Panel') return <Unreadable />;
  const source = answersOf(thread.replies).find(({ result }) => result.ref === root.source);
  const isModelsTitle = reply && !(source && root.title === titleOf(source));
  return (
    <section class="panel" aria-label={root.title}>
      <header class="row">
        <h2 class="spacer">{isModelsTitle ? <ProvedLine text={root.title} reply={reply} /> : root.title}</h2>
        {source && (
          <PlaceLink
            class="panel-source"
            place={placeOfCall(thread, source.id)}
            title="The call that these figures came from"
          >
            <span class="mono">{source.name}</span> <span class="result-ref">{source.result.ref}</span>
          </PlaceLink>
        )}
      </header>
      {root.children.map((id) => (
        <Part key={id} component={named(id)} surface={surface} title={root.title} reply={reply} />
      ))}
    </section>
  );
}

interface PartProps {
  component: Component | undefined;
  surface: Surface;
  title: string;
  reply?: Reply;
}

/** Each component of the catalog. It is drawn once, however often the reply beside it grows. */
function Part({ component: part, surface, title, reply }: PartProps) {
  const drawn = useMemo(() => {
    const bound = <Value,>(
      binding: { path: string },
      shape: ZodType<Value>,
      draw: (value: Value) => ComponentChildren,
    ) => {
      const value = boundValue(surface, binding, shape);
      return value === undefined ? <Unreadable /> : draw(value);
    };
    switch (part?.component) {
      case 'Summary':
        return bound(part.cards, DATA.cards, (cards) => <Summary cards={cards} />);
      case 'Chart':
        return bound(part.table, DATA.table, (table) => <Chart chart={part} table={table} title={title} />);
      case 'Table':
        return bound(part.table, DATA.table, (table) => <DataTable table={table} title={title} />);
      case 'Chain':
        return bound(part.steps, DATA.steps, (steps) => <ChainList steps={steps} />);
      case 'Text':
        return bound(part.text, DATA.text, (text) =>
          part.tone === 'warning' ? (
            <Notice kind="warning">{text}</Notice>
          ) : (
            <p class={`panel-${part.tone}`}>{text}</p>
          ),
        );
      case 'Markdown':
        return bound(part.text, DATA.text, (text) => reply && <ProvedProse text={text} reply={reply} />);
      default:
        return <Unreadable />;
    }
  }, [part, surface, part?.component === 'Markdown' && reply]);
  return <>{drawn}</>;
}
