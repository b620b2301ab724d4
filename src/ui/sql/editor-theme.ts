import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const panel = {
  background: 'var(--raised)',
  border: '1px solid var(--border)',
  borderRadius: 'var(--radius)',
};

/** In the window's variables, so that it follows the theme by itself. */
export const editorTheme = [
  EditorView.theme({
    '&': { height: '100%', color: 'var(--text)', fontSize: '13px' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.55' },
    '.cm-content': { caretColor: 'var(--text)', padding: '8px 0' },
    '.cm-gutters': { background: 'var(--bg)', color: 'var(--muted)', border: 'none', paddingLeft: '6px' },
    '.cm-placeholder': { color: 'var(--muted)' },
    '&.cm-focused .cm-matchingBracket': { background: 'var(--selected)' },
    '.cm-tooltip': { ...panel, color: 'var(--text)', boxShadow: 'var(--shadow)' },
    '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--mono)' },
    '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--selected)', color: 'var(--text)' },
    '.cm-completionDetail': { color: 'var(--muted)', fontStyle: 'normal' },
    '.cm-lintRange-error': { backgroundImage: 'none', textDecoration: 'underline wavy var(--danger)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.null, tags.bool], color: 'var(--accent)', fontWeight: '600' },
      { tag: tags.string, color: 'var(--string)' },
      { tag: tags.special(tags.string), color: 'var(--text)' },
      { tag: [tags.number, tags.standard(tags.name), tags.typeName], color: 'var(--number)' },
      { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
    ]),
  ),
];
