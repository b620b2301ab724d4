import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, isolateHistory } from '@codemirror/commands';
import { keywordCompletionSource, SQLDialect } from '@codemirror/lang-sql';
import { bracketMatching } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { HEAP_FUNCTIONS } from '../../sql/functions';
import type { Span } from '../../sql/model';
import { SYNTAX_WORDS } from '../../sql/quoting';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { exceptInAlias, heapCompletion } from './completion';
import { editorTheme } from './editor-theme';

const KEYWORDS = [
  ...SYNTAX_WORDS,
  'RECURSIVE APPLY UNNEST ORDINALITY OVER PARTITION NULLS EXPLAIN COUNT SUM MIN MAX AVG',
]
  .join(' ')
  .toLowerCase();
const TYPES = 'integer bigint double varchar boolean timestamp';
const builtin = HEAP_FUNCTIONS.map(({ name }) => name.toLowerCase()).join(' ');
const DIALECT = SQLDialect.define({ keywords: KEYWORDS, types: TYPES, builtin, slashComments: true });
const KEYWORD_COMPLETION = keywordCompletionSource(
  SQLDialect.define({ keywords: KEYWORDS, types: TYPES }),
  true,
);

export interface EditorCommands {
  run(): void;
  explain(): void;
  save(): void;
  changed(text: string): void;
}

/** A query, and where it starts in the editor. */
export interface Chosen {
  sql: string;
  from: number;
}

/** Left to Chromium, this would write a style attribute to keep the old text's colour, which the page's policy reports. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  const { from, to, empty } = view.state.selection.main;
  if (empty || inputType !== 'insertText' || data === null) return false;
  const typing = () => view.state.update(view.state.replaceSelection(data), { userEvent: 'input.type' });
  const isHandled = view.state
    .facet(EditorView.inputHandler)
    .some((handle) => handle(view, from, to, data, typing));
  if (!isHandled) view.dispatch(typing());
  return true;
}

/** CodeMirror, set up for the dialect. */
export class SqlEditor {
  readonly #view: EditorView;

  constructor(host: HTMLElement, dump: OpenDump, text: string, commands: EditorCommands) {
    const bind = (key: string, command: () => void) => ({ key, run: () => (command(), true) });
    // In a shadow root it adopts its style sheet. In the document it would add a <style>, which the page's policy forbids.
    const root = host.attachShadow({ mode: 'open' });
    this.#view = new EditorView({
      doc: text,
      root,
      parent: root,
      extensions: [
        keymap.of([
          bind('Mod-Enter', commands.run),
          bind('Mod-Shift-Enter', commands.explain),
          bind('Mod-s', commands.save),
          { key: 'Tab', run: acceptCompletion },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        DIALECT.language,
        autocompletion({
          override: [heapCompletion(dump), KEYWORD_COMPLETION].map(exceptInAlias),
          icons: false,
        }),
        [history(), lineNumbers(), bracketMatching(), closeBrackets(), editorTheme],
        placeholder('Type a query, such as SELECT * FROM java.lang.Thread'),
        EditorView.contentAttributes.of({ 'aria-label': 'SQL query', tabindex: '0' }),
        EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
        EditorView.updateListener.of((update) => update.docChanged && commands.changed(this.text)),
      ],
    });
    // From outside, the shadow root does not look like a place to type, and the window's one-key shortcuts would fire.
    host.addEventListener('keydown', (event) => event.ctrlKey || event.metaKey || event.stopPropagation());
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** The selection, or everything if there is none. */
  get chosen(): Chosen {
    const { state } = this.#view;
    const { from, to, empty } = state.selection.main;
    return empty ? { sql: this.text, from: 0 } : { sql: state.sliceDoc(from, to), from };
  }

  /** One undo brings the earlier text back. */
  replace(insert: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, annotations: isolateHistory.of('full') });
    this.focus();
  }

  insert(text: string): void {
    const { state } = this.#view;
    const { from } = state.selection.main;
    const gap = /[\w"')]/.test(state.sliceDoc(Math.max(0, from - 1), from)) ? ' ' : '';
    this.#view.dispatch(state.replaceSelection(gap + text));
    this.focus();
  }

  /** Underlines part of a query, unless that has been edited since it ran. Without a problem, clears the underline. */
  underline({ sql, from }: Chosen, problem?: { message: string; span?: Span }): void {
    const { state } = this.#view;
    const span = state.sliceDoc(from, from + sql.length) === sql ? problem?.span : undefined;
    const marks = span ? [{ from: from + span.from, to: from + span.to, message: problem!.message }] : [];
    this.#view.dispatch(
      setDiagnostics(
        state,
        marks.map((mark) => ({ ...mark, severity: 'error' })),
      ),
    );
  }

  focus(): void {
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }
}
