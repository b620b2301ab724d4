import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** The folders of src/, lowest first. A folder may import from its own row and the rows above it. */
const LAYERS = [
  ['bytes', 'storage'],
  ['index', 'investigation'],
  ['heap'],
  ['analyses', 'leaks', 'sql'],
  ['session'],
  ['workers', 'device'],
  ['tools'],
  ['webmcp', 'chat'],
  ['ui', 'cli'],
];
/** Up to this row, code runs unchanged in a browser and under Node, except in files named for one of them. */
const LAST_PORTABLE_ROW = LAYERS.findIndex((row) => row.includes('tools'));
const BROWSER_FILES = ['**/browser/**', '**/browser-*.ts'];
const NODE_FILES = ['**/node/**', '**/node-*.ts', 'src/cli/**'];

const BROWSER_ONLY = [
  'window',
  'document',
  'self',
  'navigator',
  'location',
  'localStorage',
  'indexedDB',
  'Worker',
  'FileReaderSync',
];
const NODE_ONLY = ['process', 'Buffer', 'require'];

function restrict(names, folder) {
  return names.map((name) => ({
    name,
    message: `Use this only in a ${folder}/ folder or a ${folder}-*.ts file.`,
  }));
}

/** The rules for one folder of src/, for the files that may use the given platforms. */
function layerRules(folder, row, { files = ['**'], browser = false, node = false }) {
  const higher = LAYERS.slice(row + 1).flat();
  const patterns = [
    higher.length > 0 && {
      regex: `^(\\.\\./)+(${higher.join('|')})/`,
      message: `Imports run one way: ${LAYERS.map((names) => names.join(', ')).join(' → ')}.`,
    },
    !node && { regex: '^node:', message: 'Use this only in a node/ folder or a node-*.ts file.' },
    row <= LAST_PORTABLE_ROW && {
      regex: '^(preact|@preact/signals)(/|$)',
      message: 'Only the window draws. Use @preact/signals-core.',
    },
  ].filter(Boolean);
  return {
    files: files.map((pattern) => [`src/${folder}/**/*.{ts,tsx}`, pattern]),
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals': [
        'error',
        ...restrict(browser ? [] : BROWSER_ONLY, 'browser'),
        ...restrict(node ? [] : NODE_ONLY, 'node'),
      ],
    },
  };
}

export default defineConfig(
  globalIgnores(['dist', 'build']),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    rules: {
      // Prettier decides where lines break.
      'no-unexpected-multiline': 'off',
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  // Scripts run under Node and hand functions to a page.
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['tests/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['assembly/**/*.ts'],
    // AssemblyScript puts decorators on functions, its `==` is exact, its literals hold 64 bits, and the
    // host assigns its exported globals.
    languageOptions: { parserOptions: { allowInvalidAST: true } },
    rules: { eqeqeq: 'off', 'no-loss-of-precision': 'off', 'prefer-const': 'off' },
  },
  LAYERS.flatMap((folders, row) =>
    folders.flatMap((folder) => [
      layerRules(folder, row, { browser: row > LAST_PORTABLE_ROW }),
      layerRules(folder, row, { files: BROWSER_FILES, browser: true }),
      layerRules(folder, row, { files: NODE_FILES, node: true }),
    ]),
  ),
);
