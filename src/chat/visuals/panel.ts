import type { Cards, Component, ComponentOf, Surface, Table } from './catalog';

type Unnamed<Each = Component> = Each extends Component ? Omit<Each, 'id'> : never;

/** Builds a surface from top to bottom. Everything that it shows goes into the data model, once. */
export class Panel {
  readonly #components: Component[] = [];
  readonly #keys = new Map<unknown, string>();

  get isEmpty(): boolean {
    return this.#components.length === 0;
  }

  summary(cards: Cards): void {
    if (cards.length > 0) this.#add({ component: 'Summary', cards: this.#bind(cards) });
  }

  chart(table: Table, chart: Pick<ComponentOf<'Chart'>, 'kind' | 'label' | 'values' | 'rows'>): void {
    this.#add({ component: 'Chart', table: this.#bind(table), ...chart });
  }

  table(table: Table): void {
    this.#add({ component: 'Table', table: this.#bind(table) });
  }

  chain(steps: unknown[]): void {
    this.#add({ component: 'Chain', steps: this.#bind(steps) });
  }

  /** Does nothing unless there is text. */
  text(text: unknown, tone: ComponentOf<'Text'>['tone']): void {
    if (typeof text === 'string' && text) this.#add({ component: 'Text', text: this.#bind(text), tone });
  }

  markdown(text: string): void {
    this.#add({ component: 'Markdown', text: this.#bind(text) });
  }

  finish(title: string, source?: string): Surface {
    const children = this.#components.map(({ id }) => id);
    const root: Component = { id: 'root', component: 'Panel', title, ...(source && { source }), children };
    const data = Object.fromEntries([...this.#keys].map(([value, key]) => [key, value]));
    return { id: source ?? 'panel', source, components: [root, ...this.#components], data };
  }

  #add(component: Unnamed): void {
    this.#components.push({ id: `part${this.#components.length + 1}`, ...component });
  }

  #bind(value: unknown): { path: string } {
    if (!this.#keys.has(value)) this.#keys.set(value, `data${this.#keys.size + 1}`);
    return { path: `/${this.#keys.get(value)}` };
  }
}
